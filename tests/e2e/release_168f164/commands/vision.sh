toolbox ocr receipt.jpg
toolbox ocr scan.tif --pages 2-3 --engine embedded
toolbox extract-data receipt.jpg --fields company,date,total
toolbox describe-screenshot crash.png --focus 'the dialog'
toolbox analyze-image chart.png which month is highest
toolbox compare-images before.png after.png --output changes.png
toolbox ask-gemma write alt text for this --images photo.jpg
