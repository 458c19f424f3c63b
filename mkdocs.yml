site_name: AI Olympiad Editorials
site_description: Worked solutions for USAAIO, IOAI and national rounds, with every number checked by code.
site_url: !ENV [SITE_URL, null]
repo_url: !ENV [REPO_URL, null]
edit_uri: edit/main/docs/

theme:
  name: editorial

plugins:
  - editorial
