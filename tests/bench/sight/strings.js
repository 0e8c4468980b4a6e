// What a shop's screens say, in the three languages that OCR reads.

/** @type {Record<string, string[]>} Each `#` becomes a number. */
const PHRASES = {
  en: [
    "Add to cart", "Checkout", "Sign in", "Forgot your password?", "Order #", "Total $#.50", "Free delivery over $#",
    "Only # left in stock", "Track my parcel", "Continue shopping", "Remove", "Apply coupon", "Billing address",
    "Payment declined", "# reviews", "Sort by price", "Terms and conditions", "Contact support", "Save #%",
    "Gift wrapping", "Estimated arrival: # days", "help@example.com", "Quantity", "Your basket is empty", "Cancel",
    "Recently viewed", "Walnut serving board", "Linen apron, navy", "Returns within # days", "Subscribe",
    "Page 1 of #", "Wish list", "Delivery options", "Invoice INV-#", "Confirm and pay", "Out of stock",
  ],
  zh: [
    "加入购物车", "立即购买", "登录", "忘记密码", "订单号#", "合计#元", "满#元包邮", "仅剩#件", "查看物流", "继续购物", "删除",
    "领取优惠券", "收货地址", "支付失败", "#条评价", "价格从低到高", "用户协议", "联系客服", "已优惠#元", "礼品包装",
    "预计#天送达", "我的收藏", "数量", "购物车是空的", "取消订单", "最近浏览", "胡桃木砧板", "亚麻围裙", "#天无理由退货",
    "确认收货", "第#页", "申请退款", "配送方式", "开具发票", "提交订单", "暂时缺货",
  ],
  ja: [
    "カートに入れる", "レジに進む", "ログイン", "パスワードをお忘れですか", "注文番号#", "合計#円", "#円以上で送料無料",
    "残り#点", "配送状況を確認", "買い物を続ける", "削除", "クーポンを使う", "お届け先", "お支払いに失敗しました",
    "レビュー#件", "価格の安い順", "利用規約", "お問い合わせ", "#円引き", "ギフト包装", "#日以内に発送", "お気に入り",
    "数量", "カートは空です", "キャンセル", "最近見た商品", "くるみのまな板", "リネンのエプロン", "返品について",
    "メールマガジン", "#ページ", "ポイントを使う", "配送方法", "領収書を発行", "注文を確定する", "在庫切れ",
  ],
};
const LOOKS = [
  "font-size: 16px",
  "font-size: 14px; color: #fff; background: #2456a6",
  "font-size: 12px; color: #666",
  "font-size: 22px; font-weight: bold",
  "font-size: 15px; font-family: serif; border: 1px solid #999",
  "font-size: 13px; color: #b3261e; background: #fdeceb",
  "font-size: 18px; color: #eee; background: #222",
];

/** Two screens in each language, on which the same phrases have other looks and numbers. */
export const SCREENS = Object.entries(PHRASES).flatMap(([language, phrases]) =>
  [0, 3].map((shift) => {
    const strings = phrases.map((phrase, at) => phrase.replace("#", String(12 + ((at + shift) * 37) % 480)));
    const cells = strings.map((text, at) => `<p><span style="${LOOKS[(at + shift) % LOOKS.length]}">${text}</span>`);
    const style = `body { display: grid; grid: auto-flow 76px / repeat(4, 1fr); margin: 16px; font-family: sans-serif }
      span { padding: 8px 14px; border-radius: 6px }`;
    const html = `<!doctype html><html lang="${language}"><style>${style}</style>${cells.join("")}`;
    return { language, strings, html };
  }),
);
