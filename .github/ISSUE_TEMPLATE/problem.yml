name: Ask for an editorial
description: Suggest a problem, or say that you are writing it up.
body:
  - type: input
    id: source
    attributes:
      label: Link to the original problem
    validations:
      required: true
  - type: textarea
    id: notes
    attributes:
      label: Are its data and its key public? Will you write it?
