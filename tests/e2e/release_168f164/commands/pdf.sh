toolbox pdf-status report.pdf
toolbox extract-pdf report.pdf --pages 1-3,7,10-
toolbox extract-pdf report.pdf --query '"notice period" tenant'
toolbox extract-pdf scan.pdf --ocr always
toolbox extract-pdf report.pdf --pages 4 --blocks
toolbox view-page report.pdf 4 --region bottom-left
