entry("own", || open("/reply?body=Local"));
entry("twice", || open("/reply?body=One"));
entry("twice", || open("/reply?body=Two"));

// ends: passed
test("an entry hands its parameters to another", || { go_to("greeting", #{ name: "Ada" }); assert("Hello Ada"); });

// ends: passed
test("a case's file has entries of its own", || { go_to("own"); assert("Local"); });

// ends: excluded precondition
// says: cases/entries.rhai:2 and cases/entries.rhai:3
test("an entry that the file declares twice", || { go_to("twice"); assert("Two"); });

// ends: uncertain no_assertion
test("an entry's assertions prove nothing", || go_to("checked"));

// ends: broken precondition
// says: in the entry "missing page"
test("a failing entry", || { go_to("missing page"); assert(true); });

// ends: broken precondition
test("a failing entry that is caught", || { try { go_to("missing page"); } catch {} assert(true); });

// ends: failed assertion
test("a failure after an entry is the case's", || { go_to("checked"); assert(false); });

// ends: broken precondition
// says: did you mean `shelf`?
test("an unknown entry", || { go_to("shelve"); assert(true); });

// ends: broken script_error
// says: lead to itself
test("entries in a circle", || { go_to("there"); assert(true); });
