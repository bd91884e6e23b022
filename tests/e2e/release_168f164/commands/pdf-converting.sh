toolbox create-pdf notes.md --page-size letter
toolbox create-pdf --content '# Minutes' --output minutes.pdf
toolbox create-pdf budget.xlsx
toolbox create-pdf scans/ --output receipts.pdf
toolbox export-pdf report.pdf report.docx
toolbox export-pdf statement.pdf tables.xlsx --pages 2-5
toolbox export-pdf statement.pdf rows.csv --stack
toolbox export-pdf deck.pdf 'slide-{n}.png' --dpi 200
