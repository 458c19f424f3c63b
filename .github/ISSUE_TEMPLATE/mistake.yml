name: Report a mistake
description: Something on a page is wrong, unclear or broken.
body:
  - type: input
    id: page
    attributes:
      label: Page
    validations:
      required: true
  - type: textarea
    id: mistake
    attributes:
      label: What is wrong?
      description: Name the part. If a check refused a right answer, paste what you typed.
    validations:
      required: true
