const docs = document.getElementById("docs");
window.SwaggerUIBundle({ url: docs.dataset.url, domNode: docs, validatorUrl: null, syntaxHighlight: false });
