// Where a case can run. `words` gives each label as that region shows it; `postcode` and `mug_price` are our own keys.

region("US", #{ locale: "en-US", timezone: "America/New_York", postcode: "10001", mug_price: "$18.00" });

region("JP", #{ locale: "ja-JP", timezone: "Asia/Tokyo", postcode: "100-0001", mug_price: "￥2,700", words: #{
    "We use cookies": "Cookieを使用しています",
    "Reject all": "すべて拒否",
    "Email": "メールアドレス",
    "Password": "パスワード",
    "Sign in": "ログイン",
    "Your orders": "これまでのご注文",
    "Paid": "支払い済み",
    "Blue mug": "青いマグカップ",
    "Quantity": "数量",
    "Add to cart": "カートに入れる",
    "Added to cart": "カートに追加しました",
    "Cart": "カート",
    "{n} items": "{n}点",
    "Go to checkout": "レジに進む",
    "Name": "お名前",
    "Address": "住所",
    "Postcode": "郵便番号",
    "Place order": "注文する",
    "Thank you": "ありがとうございます",
} });

region("CN", #{ locale: "zh-CN", timezone: "Asia/Shanghai", postcode: "100000", mug_price: "¥126.00", words: #{
    "We use cookies": "我们使用 Cookie",
    "Reject all": "全部拒绝",
    "Email": "电子邮箱",
    "Password": "密码",
    "Sign in": "登录",
    "Your orders": "我的订单",
    "Paid": "已付款",
    "Blue mug": "蓝色马克杯",
    "Quantity": "数量",
    "Add to cart": "加入购物车",
    "Added to cart": "已加入购物车",
    "Cart": "购物车",
    "{n} items": "共{n}件",
    "Go to checkout": "去结算",
    "Name": "姓名",
    "Address": "地址",
    "Postcode": "邮政编码",
    "Place order": "提交订单",
    "Thank you": "感谢惠顾",
} });
