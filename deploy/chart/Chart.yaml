apiVersion: v2
name: linecard
description: Keeps network devices configured as declared, and reports their state and drift
type: application
version: 0.1.0
appVersion: 0.1.0
