// Shows the one template that the address names: `layout.html?overlap`.
document.body.append(document.getElementById(location.search.slice(1)).content.cloneNode(true));
