region("US", #{ locale: "en-US", timezone: "America/New_York" });

region("HU", #{
    locale: "hu-HU",
    timezone: "Europe/Budapest",
    geolocation: [47.5, 19.04],
    headers: #{ "X-Market": "hu" },
    cookies: #{ market: "hu" },
    currency: "HUF",
    words: #{
        "Blue mug": "Kék bögre",
        "Cart": "Kosár",
        "Colour": "Szín",
        "Green": "Zöld",
        "Help": "Súgó",
        "Name:": "Név:",
        "Remove": "Törlés",
        "Search": "Keresés",
        "Teapot": "Teáskanna",
        "Removed {item}": "{item} törölve",
        "{n} results": "{n} találat",
    },
});

on_region(|region| print(`entered ${region.name}`));
