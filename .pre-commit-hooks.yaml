- id: evenhand
  name: evenhand check
  description: Report biased and toxic sentences.
  entry: evenhand check
  language: python
  files: (?i)\.(md|markdown|mdx|txt|html?|docx)$
  require_serial: true
