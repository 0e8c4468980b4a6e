import "truetap/hu";
import "truetap/ja";
import "truetap/zh";
import "lib/names";

alias("klick", "tap");

// ends: passed
测试("中文", || { let 页面 = "/pop-ups.html"; 打开(页面); 点击("Save"); 断言("Saved"); });

// ends: passed
テスト("日本語", || { 開く("/pop-ups.html"); 入力("First", "一"); 一致確認(値取得("First"), "一"); URL確認("/pop*"); });

// ends: passed
teszt("magyar", #{ regions: ["HU"] }, || { ugrás("shelf"); ellenőrzés("12 results"); });

// ends: passed
test("names from the file and from a module", || { open("/pop-ups.html"); klick("Save"); megnézem("Saved"); });

// ends: failed assertion
test("a failure under another name stands", || { try { 断言(false); } catch {} assert(true); });
