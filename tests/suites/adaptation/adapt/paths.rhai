entry("shelf", || open("/shelf.html"));
entry("echo", |params| open(`/reply?body=${params.words}`));
entry("greeting", |params| go_to("echo", #{ words: `Hello+${params.name}` }));
entry("checked", || { go_to("shelf"); assert("Help"); });
entry("missing page", || open("/absent.html"));
entry("there", || go_to("back again"));
entry("back again", || go_to("there"));

interrupt("Join our newsletter", || { assert("No thanks"); tap("No thanks"); });
interrupt("A stubborn offer", || js("0"));
interrupt("A survey", || tap("Never ask", #{ timeout_ms: 200 }));
interrupt("A nagging offer", || tap("No thanks"));
