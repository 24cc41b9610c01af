"""Whether a prompt asks for something to be remembered, and what. English only.

"Always" and "never" alone are nearly always about the task in hand, so only an explicit request counts.
"""

import re

# In characters. A longer prompt is a document, and a longer rule is not one rule.
MAX_PROMPT, MAX_RULE = 20_000, 600

_HINTS = "remember|memor|now on|here on|point on|today on|starting|forward|future|next time|henceforth|forget|note|rule"
_POLITE = (
    r"(?:(?:please|pls|and|but|so|also|ok|okay|oh|no|yes|now|just|btw|thanks|important|note|one more thing"
    r"|(?:can|could|would|will) you|i (?:want|need|would like) you to|i'd like you to"
    r"|you (?:should|must|need to|have to)|make sure (?:you|to))\b[,:]? ){0,5}"
)
_CLAUSE = rf"(?:^\(?|[,;:] | [-–—]+ |—| and | \(){_POLITE}"
_FROM_NOW = r"(?:from (?:now|here|today|this point) on(?:wards?| out)?|starting (?:from )?(?:now|today)|henceforth)"
_FORWARD = r"(?:going|moving) forward"
_LATER = (
    rf"(?:(?:for|in) (?:the |all |any )?(?:future(?: \w+s| reference| work)?|next time|later)|{_FROM_NOW}|{_FORWARD})"
)
_THIS = r"(?:this|that|it|these|the following)(?: (?:one|rules?|lesson|convention))?"
_KEEP = (
    rf"(?:(?:always )?(?:remember|memori[sz]e|(?:don't|do not|never) forget) {_THIS}|make a note(?: of {_THIS})?"
    # A program also stores things in memory.
    rf"|(?:add|save|commit|put|write|store)(?: {_THIS})? (?:to|in|into) your memory"
    rf"|(?:add|save|commit)(?: this| that)? to memory|(?:save|record|add|keep) {_THIS} as a rule|make {_THIS} a rule"
    rf"|(?:remember|(?:note|save) {_THIS}|keep(?: {_THIS})? in mind|note)(?= {_LATER})|remember(?=[.!]*$))"
)
# "Remember this", with the rule before or after it.
_POINTER = (
    rf"(?:{_CLAUSE}|(?<! to)(?<!n't)(?<!\bi)(?<!'ll)(?<!ould)(?<!will)(?<!you)(?<!not) (?=remember this\W*$))"
    rf"{_KEEP}(?:,? (?:{_LATER}|please|too|ok))*(?:[^\w:]*$|(?: ?[:,;—]| [-–]+) ?(?P<rule>.*))"
)
# These also say "do not leave this out" of a task, so what they point at must be worded as a rule.
_WEAK_POINTER = r"forget|^ (?:and )?remember|remember\W*$"
_STANDING = r"\b(?:always|never|whenever|every time|any ?time|in this (?:repo\w*|project|codebase|team))\b"
_IMPERATIVE = (
    r"(?:please|always|never|only|don't|do not|use|run|make sure|prefer|avoid|ask|check|write|keep|put|add|remember"
    r"|(?:you|we) (?:should|must|always|never))\b"
)
_WORDED = rf"{_STANDING}|^{_POLITE}{_IMPERATIVE}"
# "Remember this, it's important."
_ASIDE = r"(?:it|this|that)(?:'s| is)? (?:\w+ )?(?:important|critical|crucial|matters)\W*$|thank"
# The rule is in the same sentence.
_RULES = (
    rf"{_CLAUSE}(?:{_FROM_NOW}|{_FORWARD}(?! with|,? let's (?!use|always|never|only|not))|for future reference)\b",
    rf"{_CLAUSE}(?:(?:in|for) (?:the |all )?future(?: sessions)?|next time),? {_IMPERATIVE}",
    rf"^{_POLITE}(?!add ){_IMPERATIVE}.* (?:{_FORWARD}|in (?:the )?future(?: sessions)?)(?:[.!]*$|, not | instead)",
    rf"^{_POLITE}{_IMPERATIVE}.* {_FROM_NOW}\b",
    rf"^(?!(?:it|this|that) \w+s ).* {_FROM_NOW}(?:, please)?[.!]*$",
    rf"^{_POLITE}(?:make a note|keep in mind {_LATER}|note {_LATER}) that |^note to self\b",
    rf"^{_POLITE}(?:remember|don't forget|do not forget)(?:[:,]| that| to| we| you| always| never)(?=.*{_STANDING})",
    rf"^{_POLITE}(?:always remember\b|remember(?: ?:| {_LATER}| (?:to )?(?:always|never)\b))",
    rf"^{_POLITE}remember(?: that)? (?:we (?:use|prefer|don't|do not)|i prefer) ",
    # Not "remember that bug where ...", nor a reminder of how things stand in this task.
    rf"^{_POLITE}remember (?:that|the|our|all) (?!.*\b(?:where|when|here|now|still|just|(?:is|are) \w+ing|broken)\b)"
    r".* (?:must|is|are|needs?|requires?|uses?|lives?|go(?:es)?|belongs?|runs) ",
)
# A question, the user's own plan, a guess, or something for this task only.
_NO_RULE = (
    r"\bi(?:'ll| will|'m going| am going)\b(?! expect| want| need you)"
    r"|\b(?:might|maybe|perhaps|for now|(?<!from )(?<!starting )today|yesterday)\b"
    r"|\b(?:this|the current) (?:task|session|conversation|chat|pr|branch|ticket)\b"
)
_FENCED = r"(?s)(```|~~~).*?(?:\1|\Z)|<([a-z][\w-]*)[^<>\n]*>(?:(?!<\2>).)*?</\2>|\"\"\".*?\"\"\""
# Quoted, indented, a comment, a diff, or a line of a log or a chat.
_PASTED_LINE = r"\s*(?:[>|│⏺⎿+$]|//|/\*|\[?\d+[:/-]\d|\[[^\]]*\]|@?[\w.]+ \[?\d+:\d\d)|\t|    "
_OUTPUT_LINE = r"(?i)\W*(?:\w*error|fatal|traceback|panic|warning|exit code|npm err)\b"
_SPEAKER = r"(?!(?:remember|note|important|also|btw|rule|ps|ok|please)\b)@?[\w.-]+: "
_OWN_INTRODUCTION = r"\b(?:(?:the|a|my|our|new|one) rule|important|one more thing):$"
_QUOTATION = r"\"[^\"\n]*\"|“[^“”\n]*”|`[^`\n]*`|(?<!\w)'[^'\n]*'(?!\w)"


def asks_to_remember(prompt: str) -> bool:
    """Also true of a bare "remember this", whose rule is in an earlier message."""
    return bool(_find_requests(prompt))


def requested_rules(prompt: str) -> list[str]:
    """The user's own words for each rule that the prompt both states and asks to be kept."""
    return [each for each in dict.fromkeys(_find_requests(prompt)) if len(each.split()) > 2 and len(each) <= MAX_RULE]


def _find_requests(prompt: str) -> list[str]:
    if len(prompt) > MAX_PROMPT or not re.search(_HINTS, prompt.lower()):
        return []
    paragraphs = [re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +|\n", each) for each in _read_own_paragraphs(prompt)]
    found: list[str] = []
    for number, sentences in enumerate(paragraphs):
        rules: list[str] = []
        # Where the sentences start that no earlier request has taken.
        start = 0
        for at, sentence in enumerate(sentences):
            masked, rest = _mask(sentence), sentences[at + 1 :]
            following = rest or next(iter(paragraphs[number + 1 :]), [])
            if pointer := re.search(_POINTER, masked):
                after = sentence[pointer.start("rule") :] if pointer["rule"] else ""
                before = [*sentences[start:at], sentence[: pointer.start()]] if at > start or pointer.start() else []
                if after and not re.match(_ASIDE, _mask(after)) and (not pointer.start() or len(after.split()) > 2):
                    rules.append(after)
                elif masked.endswith(":"):
                    rules.append(_join(following))
                elif masked.endswith("?") and not re.search(r"\b(?:you|please)\b", pointer[0]):
                    continue
                elif before or not rules:
                    rule = _find_nearest_rule(before or rest or (paragraphs[number - 1] if number else following))
                    if not rule or re.search(_WORDED, _mask(rule)) or not re.search(_WEAK_POINTER, pointer[0]):
                        rules.append(rule)
                start = at + 1
            elif any(re.search(each, masked) for each in _RULES):
                if masked.endswith("?") and not re.search(r"\b(?:can|could|would) you\b", masked):
                    continue
                rules.append(f"{sentence} {_join(following)}" if masked.endswith(":") else sentence)
                start = at + 1
        found += (each.strip() for each in rules if not re.search(_NO_RULE, _mask(each)))
    return [each if len(re.sub(_LATER, "", each.lower()).split()) > 1 else "" for each in found]


def _join(sentences: list[str]) -> str:
    """The items of a list have no full stop to part them."""
    return " ".join(each if each.endswith((".", "!", ";", ":")) else f"{each};" for each in sentences).removesuffix(";")


def _find_nearest_rule(sentences: list[str]) -> str:
    """The last sentences, from the first of them that is worded as a rule."""
    last = [each for each in sentences if each and not each.endswith("?")][-3:]
    worded = (at for at, each in enumerate(last) if re.search(_WORDED, _mask(each)))
    return " ".join(last[next(worded, max(len(last) - 2, 0)) :])


def _mask(sentence: str) -> str:
    """In lower case and of the same length, with quotations blanked: a request inside one is somebody else's."""
    lowered = "".join(each.lower()[0] for each in sentence).replace("’", "'")
    return re.sub(_QUOTATION, lambda found: "_" * len(found[0]), lowered)


def _blank_quotations(prompt: str) -> str:
    """Fenced text becomes an empty quotation, and so does a quotation of several sentences."""
    text = re.sub(_FENCED, "\n>\n", prompt.replace("\r\n", "\n").strip())
    return re.sub(r'"[^"]*"|“[^“”]*”', lambda found: "\n>\n" if re.search(r"[.!?] |\n", found[0]) else found[0], text)


def _read_own_paragraphs(prompt: str) -> list[str]:
    """What the user typed. Pasted text with no marks around it is taken to run to the end."""
    kept: list[str] = []
    is_introduced = is_output = False
    for line in _blank_quotations(prompt).split("\n"):
        is_output = is_output and bool(line.strip())
        if is_output or re.match(_PASTED_LINE, line) or (kept and not is_introduced and re.match(_SPEAKER, line, re.I)):
            is_introduced = False
            kept.append("")
        elif is_introduced and re.match(_OUTPUT_LINE, line):
            # A program's output ends at the next blank line.
            is_introduced, is_output = False, True
        elif line.strip() and (is_introduced or re.match(r"#{1,6} |---|(?:From|Subject): ", line)):
            break
        elif line.strip():
            masked = _mask(line.strip())
            is_request = any(re.search(each, masked.rpartition(". ")[2]) for each in (_POINTER, *_RULES))
            is_introduced = masked.endswith(":") and not is_request and not re.search(_OWN_INTRODUCTION, masked)
            if said := re.search(r"\b(?:says?|said|wrote|writes|reads|sent(?: me)?(?: this)?|from \w+):", masked):
                kept.append(line.strip()[: said.start()])
                is_introduced = True
            else:
                kept.append(line.strip().replace("**", ""))
        else:
            kept.append("")
    # A line that starts in lower case goes on from the one before, unless that one has ended.
    text = re.sub(r"(?<=[\w,])\n(?=[a-z])(?!remember|from now)", " ", "\n".join(kept))
    text = re.sub(r"(?m)^[-*] ", "", text)
    return [each.strip() for each in re.split(r"\n{2,}", text) if each.strip()]
