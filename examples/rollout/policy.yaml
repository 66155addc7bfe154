apiVersion: linecard.dev/v1alpha1
kind: RolloutPolicy
metadata: {name: leaves}
spec:
  selector:
    matchLabels: {role: leaf}
  canaries:
    selector:
      matchLabels: {canary: "true"}
  waves: [4, 50%]
  soak: 10m
  maxInFlight: 4
  errorBudget: 1
  onFailure: Restore
  neverTogether: mlag-pair
  timeZone: Europe/Berlin
  windows:
    - {days: [Tue, Wed, Thu], start: "22:00", end: "04:00"}
