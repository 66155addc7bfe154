apiVersion: v1
kind: Secret
metadata:
  name: switch-login
  labels:
    linecard.dev/readable: "true"
stringData:
  username: linecard
  password: change-me
