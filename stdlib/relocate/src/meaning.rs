//! Whether a new label means something else than the old one, as far as word lists can tell.

use truetap_locate::fold;

use crate::profile::words;

/// Each side lists phrases, and no phrase of one may become one of the other.
const OPPOSITES: [(&str, &str); 36] = [
    ("log in|login|sign in|signin|log on", "log out|logout|sign out|signout|log off|sign up|signup|register"),
    ("yes|ok|accept|approve|agree|allow|confirm|grant", "no|reject|decline|deny|refuse|disallow|dismiss|block"),
    ("save|keep|restore|recover", "delete|discard|remove|erase|trash"),
    ("add|create|insert|attach|plus", "remove|delete|subtract|detach|minus"),
    ("show|reveal|expand|open|maximise|maximize", "hide|collapse|close|minimise|minimize"),
    ("on|enable|activate", "off|disable|deactivate"),
    ("start|begin|play|resume|run", "stop|end|pause|halt|suspend"),
    ("next|forward|continue|proceed", "previous|prev|back"),
    ("first|oldest|older|earliest|earlier", "last|newest|newer|latest|later"),
    (
        "up|increase|raise|more|higher|highest|ascending|maximum|max",
        "down|decrease|reduce|less|fewer|lower|lowest|descending|minimum|min",
    ),
    ("buy|purchase", "sell|return|refund"),
    ("deposit|top up|credit|lend", "withdraw|cash out|debit|borrow"),
    ("upload|import", "download|export"),
    ("upgrade|promote|upvote", "downgrade|demote|downvote"),
    ("send|pay", "receive|request"),
    ("join|enter|opt in|check in|zoom in|clock in", "leave|exit|quit|opt out|check out|zoom out|clock out"),
    ("undo", "redo"),
    ("public|publish", "private|draft"),
    ("include|all", "exclude|none"),
    ("left", "right"),
    ("from|origin|departure|sender|billing", "destination|arrival|recipient|shipping"),
    ("old|current", "new"),
    ("dark", "light"),
    ("登录|登入", "退出|登出|注册"),
    ("同意|接受|允许|确认|确定|批准", "拒绝|禁止|驳回"),
    ("开启|打开|启用|展开|显示|开始", "关闭|停用|禁用|收起|隐藏|停止|暂停"),
    ("下一|前进", "上一|返回|后退"),
    ("增加|添加|买入|充值|上传|导入", "减少|移除|卖出|提现|下载|导出"),
    ("ログイン|サインイン", "ログアウト|サインアウト|新規登録"),
    ("はい|同意|許可|承認", "いいえ|拒否|却下"),
    ("有効|開く|表示|開始|オン", "無効|閉じる|非表示|停止|オフ"),
    ("次へ|進む", "前へ|戻る"),
    ("追加|購入|入金|アップロード", "売却|出金|ダウンロード"),
    ("anmelden|annehmen|weiter|ja", "abmelden|ablehnen|zurück|nein"),
    ("connexion|accepter|suivant|oui", "déconnexion|refuser|précédent|non"),
    ("aceptar|siguiente|iniciar sesión", "rechazar|anterior|cerrar sesión"),
];
/// With one of these before it, a word is its own opposite.
const NEGATING_PREFIXES: [&str; 4] = ["un", "de", "dis", "non"];
const NEGATIONS: &str = "not|no|don t|dont|never|without|stop|undo|不|勿|しない|ない|nicht|kein|pas";
const DESTRUCTIVE: &str = "delete|remove|erase|discard|destroy|purge|wipe|trash|clear|reset|empty|drop|cancel|revoke|\
    terminate|deactivate|disable|disconnect|uninstall|unsubscribe|void|abort|abandon|overwrite|archive|ban|block|\
    suspend|forget|kill|close account|close my account|close your account|log out|logout|sign out|\
    删除|刪除|移除|清空|清除|取消|注销|作废|重置|解绑|削除|消去|破棄|取り消|取消|キャンセル|解除|解約|退会|リセット|\
    löschen|entfernen|verwerfen|kündigen|abbrechen|supprimer|effacer|annuler|eliminar|borrar|cancelar|excluir|удалить|삭제|취소";
const SWEEPING: &str = "all|everything|account|permanently|forever|全部|所有|すべて|全て";

/// Folded words with spaces around each, as phrases are looked for in it.
struct Label(String);

impl Label {
    /// A count in brackets is no part of it.
    fn of(text: &str) -> Label {
        let text = fold(text);
        let is_count = |inside: &str| inside.trim_end_matches([')', '+']).bytes().all(|byte| byte.is_ascii_digit());
        let text = text.rsplit_once('(').filter(|(_, inside)| is_count(inside)).map_or(&*text, |(before, _)| before);
        Label(format!(" {} ", words(text).join(" ")))
    }

    fn first_of(&self, phrases: &'static str) -> Option<&'static str> {
        let is_unspaced = |phrase: &str| phrase.starts_with(|it| it >= '\u{2e80}');
        phrases
            .split('|')
            .find(|it| if is_unspaced(it) { self.0.contains(it) } else { self.0.contains(&format!(" {it} ")) })
    }

    fn has(&self, phrases: &'static str) -> bool {
        self.first_of(phrases).is_some()
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    fn numbers(&self) -> Vec<&str> {
        self.0.split(|it: char| !it.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect()
    }

    /// Whether it has a word of the other's with a prefix that turns it round.
    fn negates(&self, other: &Label) -> bool {
        let stems = |word: &str| {
            NEGATING_PREFIXES.iter().filter_map(|it| word.strip_prefix(it)).map(str::to_owned).collect::<Vec<_>>()
        };
        let mut new_words = self.words().filter(|word| other.words().all(|it| it != *word));
        new_words.any(|word| stems(word).iter().any(|stem| stem.len() > 2 && other.words().any(|it| it == stem)))
    }

    fn has_side(&self, other: &Label, [own, opposite]: [&'static str; 2]) -> bool {
        own.split('|').any(|it| self.has(it) && !other.has(it))
            && opposite.split('|').any(|it| other.has(it) && !self.has(it))
    }
}

/// How the new label differs in meaning, if it does.
pub(crate) fn change_of_meaning(old: &str, new: &str) -> Option<&'static str> {
    let (old, new) = (Label::of(old), Label::of(new));
    let is_opposite =
        OPPOSITES.iter().any(|&(one, other)| old.has_side(&new, [one, other]) || old.has_side(&new, [other, one]));
    let shares_a_word = old.words().any(|word| new.0.contains(word)) || new.words().any(|word| old.0.contains(word));
    let is_negated = shares_a_word && old.has(NEGATIONS) != new.has(NEGATIONS);
    let (old_numbers, new_numbers) = (old.numbers(), new.numbers());
    match () {
        () if old.0 == new.0 => None,
        () if is_opposite || is_negated || old.negates(&new) || new.negates(&old) => Some("means the opposite"),
        () if new.has(DESTRUCTIVE) && !old.has(DESTRUCTIVE) => Some("is destructive, and the old one was not"),
        () if new.has(DESTRUCTIVE) && new.has(SWEEPING) && !old.has(SWEEPING) => {
            Some("destroys more than the old one did")
        }
        () if !old_numbers.is_empty() && !new_numbers.is_empty() && old_numbers != new_numbers => {
            Some("has another number")
        }
        () => None,
    }
}

#[cfg(test)]
mod tests {
    use super::change_of_meaning;

    #[test]
    fn an_opposite_is_one_in_both_directions() {
        for (one, other) in [
            ("Subscribe", "Unsubscribe"),
            ("Activate card", "Deactivate card"),
            ("Connect", "Disconnect"),
            ("Log in", "Log out"),
            ("Sign in", "Sign up"),
            ("Accept offer", "Decline offer"),
            ("Turn on alerts", "Turn off alerts"),
            ("Save", "Don't save"),
            ("Buy shares", "Sell shares"),
            ("Next", "Back"),
            ("Lowest price", "Highest price"),
            ("同意", "不同意"),
            ("次へ", "前へ"),
        ] {
            assert_eq!(
                [change_of_meaning(one, other), change_of_meaning(other, one)],
                [Some("means the opposite"); 2],
                "{one}"
            );
        }
    }

    #[test]
    fn destruction_and_numbers_change_the_meaning() {
        for (old, new) in [
            ("Edit", "Remove"),
            ("Place order", "Cancel order"),
            ("Manage", "Close account"),
            ("Delete", "Delete all"),
            ("保存", "删除"),
            ("Pay $10", "Pay $100"),
        ] {
            assert!(change_of_meaning(old, new).is_some(), "{old} to {new}");
        }
    }

    #[test]
    fn other_rewording_does_not() {
        for (old, new) in [
            ("Place order", "Send us your order"),
            ("Delete", "Remove"),
            ("Reorder", "Get another one"),
            ("Cart (2)", "Bag (3)"),
            ("Pay", "Pay $10"),
            ("Show details", "View details"),
            ("Download statement", "Get statement PDF"),
            ("Delivery note", "Message for the courier"),
            ("Add to cart", "Put it in my bag"),
            ("Send", "Send request"),
            ("注文する", "購入を確定"),
        ] {
            assert_eq!(change_of_meaning(old, new), None, "{old} to {new}");
        }
    }
}
