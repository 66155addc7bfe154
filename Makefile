CARGO_TARGET_DIR ?= $(CURDIR)/target
export CARGO_TARGET_DIR

.PHONY: bench demo demo-fabric dist test lint setup

# Shows the main job against a simulated switch and a real Kubernetes API server.
demo: setup
	cargo build --locked
	scripts/demo

# Shows an EVPN fabric on six simulated switches of three vendors.
demo-fabric: setup
	cargo build --locked
	scripts/demo-fabric

# End-to-end tests run the binaries. Asking for all targets builds them with the tests' dependencies, not a second set.
# Both workspaces build the providers, whose files carry no hash, so in one folder each would overwrite the other's.
test: setup
	cargo build --locked --workspace --all-targets
	cargo test --locked --workspace --no-fail-fast
	cargo test --locked --workspace --no-fail-fast --manifest-path plugins/Cargo.toml --target-dir $(CARGO_TARGET_DIR)/plugins

# BENCH takes options, such as BENCH="--only compare --devices 100".
bench: setup
	cargo build --locked --release --workspace --bins
	scripts/bench $(CARGO_TARGET_DIR)/release $(BENCH)

# A tarball and an OCI image, in dist/.
dist: setup
	cargo build --locked --release --workspace --bins
	python3 scripts/dist.py $(CARGO_TARGET_DIR)/release/linecard dist

lint: setup
	scripts/lint

# Fills the tool cache, outside the checkout. Needs no root.
setup:
	@scripts/setup
