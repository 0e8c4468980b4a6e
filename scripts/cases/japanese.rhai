// A script can be written in the team's language: truetap/zh, truetap/ja or truetap/hu.

import "truetap/ja";

テスト("商品をカートに入れる", #{ regions: ["JP"] }, || {
    let 商品 = "青いマグカップ";
    開く("/");
    タップ(商品);
    タップ("カートに入れる");
    確認("カートに追加しました");
});
