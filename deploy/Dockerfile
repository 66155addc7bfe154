# From the root of the repository: docker build -f deploy/Dockerfile .
# `make dist` builds an image like it with no container engine.
FROM rust:1.95-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --locked --release --bin linecard \
    && mkdir -p /image/cache /image/etc/ssl/certs \
    && cp target/release/linecard /image/ \
    && cp /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ \
    && ldd /image/linecard | grep -o '/[^ ]*' | xargs cp --parents --target-directory=/image

FROM scratch
COPY --from=build /image /
USER 65532:65532
ENV LINECARD_CACHE=/cache
ENTRYPOINT ["/linecard"]
CMD ["operator"]
