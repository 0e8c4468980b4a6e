self.onactivate = (event) => event.waitUntil(self.clients.claim());
self.onfetch = (event) => {
  if (event.request.url.includes("plant.json")) event.respondWith(Response.json({ name: "From the cache" }));
};
