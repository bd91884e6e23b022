toolbox compress-pdf report.pdf --level smallest
toolbox ocr-pdf scan.pdf
toolbox merge-pdf cover.pdf report.pdf --output all.pdf
toolbox split-pdf report.pdf --pages 7,1-3 --rotate 90
toolbox split-pdf report.pdf --every 10 --output 'part-{n}.pdf'
toolbox fill-pdf form.pdf --fields name='Ada Lovelace' --fields subscribe=true --flatten
toolbox redact-pdf letter.pdf 'Ada Lovelace' 555-0134
toolbox protect-pdf report.pdf --input @password.json # {"password": "…", "allow": ["print"]}
toolbox linearize-pdf report.pdf
