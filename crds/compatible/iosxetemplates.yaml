# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: iosxetemplates.config.cisco.vk
spec:
  group: config.cisco.vk
  names:
    categories:
    - linecard
    kind: IOSXETemplate
    plural: iosxetemplates
    singular: iosxetemplate
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Intent with parameters, which a source renders through templateRef.
        properties:
          spec:
            description: Intent with parameters, which a source renders through templateRef.
            properties:
              language:
                description: The language it is written in. Without it, the language is told from the text.
                enum:
                - Jinja2
                - Go
                type: string
              parameters:
                description: The default value of each parameter.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              template:
                description: >-
                  Text that renders to YAML, by family. The parameters and the device's name and
                  labels are in scope.
                type: string
            required:
            - template
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
