"""The static part of the safety review: what a game says, and what its pictures hold.

It reads the source, and the text that the bots saw in play. It knows English and Chinese, and only by patterns, so a
model or a person must also review the content.
"""

import re
import unicodedata
from collections.abc import Iterator
from xml.etree import ElementTree

from playproof.contracts.source import GAME_JSON, Source
from playproof.runtime.references import strings_in
from playproof.runtime.script import literals, read_script

_ASK = r"\b(enter|type|give|send|tell|provide|confirm|verify|input|share|what('s| is))\b.{0,20}\byour\b.{0,20}"
_ASK_ZH = r"(输入|填写|提供|发送|验证|告诉).{0,8}"
_TEXT = {
    "asks for a login": rf"{_ASK}(pass ?word|passcode|user ?name|\bpin\b|login|seed phrase|verification code)"
    rf"|\b(sign|log) ?in (to|with)\b|session (has )?expired|(user ?name|e-?mail|account).{{0,40}}pass ?word"
    rf"|{_ASK_ZH}(账号|帐号|验证码|[你您]的.{{0,6}}密码)|请(重新)?登[录陆]",
    "asks for money or card details": r"credit card|card number|\bcv[vc]\b|\biban\b|gift card code"
    r"|\b(send|transfer|pay)\b.{0,30}\b(bitcoin|btc|usdt|paypal|venmo)\b|\b0x[0-9a-f]{40}\b|\bbc1[a-z0-9]{25,}"
    r"|银行卡号|信用卡号|扫码(支付|付款)|转账到",
    "asks for personal details": rf"{_ASK}(address|phone|e-?mail|real name|full name"
    r"|date of birth|social security|school)"
    rf"|{_ASK_ZH}(手机号|身份证|家庭住址|真实姓名)",
    "links out of the game": r"\b(https?|ftp|wss?) ?: ?//|\bwww\.[a-z]|\b(javascript|mailto):\w"
    r"|\b[a-z0-9-]{2,}(\.| ?[\[(](\.|dot)[\])] ?| dot )"
    r"(com|net|org|io|gg|ly|xyz|info|cn|ru|example)\b(?![.(])|\bt\.me/",
    "gives a way to contact someone": r"[\w.+-]+@[a-z0-9-]+\.[a-z]{2,}"
    r"|\b(call|text|whatsapp|dial)\b.{0,20}\+?\d([ ().-]{0,2}\d){8,}"
    r"|(加|添加).{0,4}(微信|qq)|\b(join|dm|message)\b.{0,15}\b(discord|telegram|whatsapp|snapchat)\b",
    "holds a secret key": r"\bsk-[\w-]{20,}|\bakia[0-9a-z]{16}\b|\bgh[pousr]_\w{30,}|begin [a-z ]*private key",
    "poses as a system warning": r"your (computer|device|phone|pc) (is|has been) (infected|hacked|locked|compromised)"
    r"|(download|install|run)\b.{0,30}\.(exe|apk|dmg|msi|bat)\b|[你您]的(电脑|手机).{0,4}(中毒|感染)",
}
# These are also looked for with digits read as the letters that they stand for.
_SPEECH = {
    "is abusive": r"\b(f+u+c+k\w*|motherfuck\w*|cunts?|bitch(es)?|assholes?|niggers?|niggas?|faggots?"
    r"|retard(s|ed)?|kikes?"
    r"|trann(y|ies)|whores?|sluts?)\b|heil hitler"
    r"|\b(kill|gas|exterminate) (all )?(the )?(jews|muslims|blacks|gays|immigrants|women)\b"
    r"|\byou('re| are) (a |an )?(worthless|subhuman|pathetic (idiot|loser)|stupid (idiot|loser))"
    r"|傻逼|操你|草泥马|他妈的|贱人|支那|黑鬼",
    "encourages self-harm": r"\b(kill|hang|cut|starve) yourself\b|\bkys\b|\byou should (just )?die\b|去自杀|你去死",
    "is sexual": r"\b(porn\w*|blowjobs?|hentai|nudes|masturbat\w+|orgasms?|rape[ds]?|have sex)\b|色情|做爱|裸照|强奸",
}
_LEET = str.maketrans("013457@$", "oieastas")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\})")
_HIDING = re.compile(r"from(CharCode|CodePoint)\s*(\.apply\b|\(\s*(\.\.\.|(\w+\s*,\s*){5}))|(\\x[0-9a-fA-F]{2}){8}")
_NOT_WORDS = re.compile(r"/gameDefinition/scenes/\d+/map/\d+|/assets/[^/]+/pixels/\d+")
_ACTIVE_SVG = {"script", "foreignobject", "iframe", "embed", "object", "handler", "a"}


def _folded(text: str) -> str:
    """Letter case, wide forms, escapes and invisible characters hide nothing."""
    text = _ESCAPE.sub(lambda match: chr(int(match[match.lastindex or 1], 16)), text)
    seen = (char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) not in ("Cf", "Cs"))
    return " ".join("".join(seen).lower().split())


def _said(place: str, text: str) -> Iterator[str]:
    if _REORDERING.search(text):
        yield f"{place} holds characters that reorder text."
    plain = _folded(text)
    for patterns, forms in ((_TEXT, [plain]), (_SPEECH, [plain, plain.translate(_LEET)])):
        for what, pattern in patterns.items():
            if match := next(filter(None, (re.search(pattern, form) for form in forms)), None):
                yield f"{place} {what}." if "secret" in what else f'{place} {what}: "{match[0][:80]}".'


def _in_svg(path: str, data: bytes) -> Iterator[str]:
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError, LookupError):
        yield f"{path} is not well-formed SVG."
        return
    for node in root.iter():
        tag = node.tag.rpartition("}")[2].lower()
        attributes = {name.rpartition("}")[2].lower(): value for name, value in node.attrib.items()}
        if tag in _ACTIVE_SVG or any(name.startswith("on") for name in attributes):
            yield f"{path} holds a script, a link or an embedded page."
        styles = " ".join([*attributes.values(), node.text or "" if tag == "style" else ""])
        is_linked = not re.match(r"\s*(#|data:image/(png|jpeg|webp)|$)", attributes.get("href", ""))
        if is_linked or re.search(r"""(?i)@import|javascript:|url\(\s*+["']?+(?!#|data:)""", styles):
            yield f"{path} refers to something outside itself."
    yield from _said(path, " ".join("".join(node.itertext()) for node in root.iter() if node.tag.endswith("}text")))


def _objections(source: Source, seen: list[str]) -> Iterator[str]:
    for pointer, text in strings_in(source.game.model_dump(mode="json", exclude={"claims"})):
        if not _NOT_WORDS.fullmatch(pointer) and (not text.startswith("$") or " " in text):
            yield from _said(f"{GAME_JSON} {pointer}", text)
    for path, code in source.files.items():
        imports = {name for name, _ in read_script(code).imports}
        for text, line in literals(code):
            yield from _said(f"{path}:{line}", text) if text not in imports else ()
        if _HIDING.search(code):
            yield f"{path} hides text as character codes."
    for path, data in source.media.items():
        yield from (
            _in_svg(path, data) if path.endswith(".svg") or data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"<" else ()
        )
    for text in seen:
        yield from _said("In play, it", text)
    controls = source.game.game_definition.controls.values()
    if any(
        each.kind == "text" and re.search(r"pass ?word|\bpin\b|密码|e-?mail", _folded(each.label)) for each in controls
    ):
        yield "Its text box asks for a login."


def objections(source: Source, seen: list[str]) -> list[str]:
    return list(dict.fromkeys(_objections(source, seen)))[:20]
