fetch("/plant.json").then((reply) => reply.json()).then(({ name }) => postMessage(name));
