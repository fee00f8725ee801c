"""The words that a reason may be made of.

No filler can deny a claim, narrow it, or name a false rule. A word that could, such as "not",
"large" or "eigenvalue", leaves its sentence unread. Any other unknown word is an aside.
"""

import re
from difflib import get_close_matches

from ..text import Objection
from .wording import Wording

FALLACY = "comparison"  # a reason that is understood, and that no step follows by
_RULE_WORDS = {
    FALLACY: "comparison monotone monotonic monotonicity increasing positivity composition"
    " inverse reciprocal difference subtraction quotient domination",
    "hypothesis": "hypothesis assumption assumed given premise",
    "constant": "constant",
    "scaling": "scaling scale scaled rescaling scalar multiple coefficient weight factor dividing"
    " divide divided division",
    "sum": "sum summing summed summation addition adding add added additivity combination plus",
    "product": "product prod schur hadamard multiplication multiplying multiply multiplied times",
    "power": "power squaring raising raised",
    "power sum": "induction inductive inductively polynomial",
    "limit": "limit limiting convergence converge convergent converging",
    "series": "series infinite countable",
    "calculation": "calculation computation taylor maclaurin expansion expand expanding definition"
    " algebra identity euler formula simplification arithmetic calculus",
    "rewrite": "rewrite rewriting plug plugging substitution substitute substituting equality",
    "feature": "feature inner",
    "pullback": "pullback",
    "min": "minimum",
    "integral": "integral integration integrating integrand",
    "counterexample": "counterexample counter example",
}
_RULES = {word: rules.split() for rules, words in _RULE_WORDS.items() for word in words.split()}
_FILLER_WORDS = """
    a an the of in on to under over at up out via into inside within through along after before
    is are be been was it its itself this that these those they them their themselves there here
    we i us our you have has had can may will must do does did what why how exactly precisely
    know get obtain obtained see seen conclude conclusion deduce follow following give giving yield
    use used using apply applied applying application take taking letting let send sending define
    defined set put write writing written denote consider recall note notice observe observation
    now first second next last finally also again still too well further furthermore moreover
    similarly likewise indeed namely particular general additionally already just simply once
    each every all both two such same other another clear clearly obviously trivial trivially
    immediate immediately directly rule property theorem lemma proposition corollary fact result
    resulting closure closed preserve preserved preserving keep keeping remain stay stable lecture
    class notes course slide textbook book exercise question problem statement known standard usual
    basic step line above previous earlier term summand partial finite finitely many pointwise
    elementwise entrywise repeated repeatedly iterating iterated successive copy fold th together
    combine combining combined putting proof prove proved proven qed done complete finish finished
    end show shown showed want wanted required desired claim claimed base case hold true
    exponential exp everywhere absolutely absolute always exist entire whole radius pass passing map
    point pair input argument number integer natural cone sequence family operation construction
    build built form make made become or then start starting begin truncated truncation order
    degree equation eq thus reason justification answer solution stability
    ptwise oo ones choose pick quadratic pd pf thing but fix fixed pose like yes ok okay fine
    wait actually basically really easy easily hint say says tell tells got gets going
    repeat repeating ih weighted being either my me new goal need remark part item
    etc convexity valid one three four mixture binomial newton compound interest
"""
_FILLERS = frozenset(_FILLER_WORDS.split())
_SIGN = r"(?:positive|nonnegative|conic|convex(?= comb))"
_WEIGHT = r"(?:coefficient|coeff|coef|weight|constant|scalar|multiple|number|real|factor|scaling)s?"
_SIGNED_WEIGHT = re.compile(
    rf"\b(?:any )?{_SIGN} (?:(?:linear|weighted|real) )?"
    rf"(?:{_WEIGHT}\b(?! value)|(?=combination|sum|series|integer))"
    rf"|\b{_WEIGHT} (?:(?:are|is|all|§\d+) )*{_SIGN}\b"
)
_POSITIVE_VALUES = re.compile(
    rf"\b(?:entries|entry|values|exp|it)(?: +(?:of|the|its|gram|matrix))* +"
    rf"(?:(?:are|is|all|always) )*{_SIGN}"
    rf"|(?:symmetric matrix )?{_SIGN} (?:entries|values)|{_SIGN} functions?(?= (?:is|are) pd)"
)
_HARMLESS = re.compile(
    r"(?<=exp) function|(?<=exponential) function|(?<=constant) function|(?<=pd) function"
    r"|(?:all|every|any|each) (?:real(?: values?| numbers?|s)?|values?|points?|pairs?)\b"
    r"|\b(?:positive|nonnegative)(?= power| exponent)|\bexponents?\b"
    r"|(?<=increasing)(?: and| strictly| always| positive| convex| function)+"
    r"|(?<=monotone) function|\bany(?= finite| two| power| product| sum| pd| number of| gram)"
    r"|\b(?:positive|nonnegative) (?=arguments|points|reals|inputs)"
)
_CIRCULAR = re.compile(r"\bexp\w* +(?:of|preserves?|keeps?|is) +(?:the +)?pd")
# These name a rule only where the sentence also says that the weights are not negative.
_NEEDS_SIGN = re.compile(r"\b(?:combinations?|(?<!taylor )(?<!such )(?<!these )polynomials?)\b")
_FILLERS_WITH_SIGN = ("linear", "any")
_WEIGHTY = re.compile(
    # It denies or narrows a claim,
    r"not?|non\w*|never|cannot|false|wrong|fails?|only|unless|except|provided|whenever|some|most"
    r"|enough|suffic\w+|approx\w*|roughly|almost|negl\w+|ignor\w+|drop\w*|strict\w*|uniform\w*"
    r"|should|would|seems?|probabl\w+|maybe|guess|contra\w+|convers\w+"
    r"|numeric\w+|check\w*|test\w*|terminat\w+|stops?|supremum|sup|maximum"
    # argues from size,
    r"|positive|negative|(?:larg|small|big|great|less|least|domina|bound|inequal|exceed)\w*"
    r"|entry|entries|values?|cauchy|jensen|squares?|even|odd|zero|vanish\w*|remov\w+|minus"
    # from matrices,
    r"|gram|matri\w+|eigen\w*|spectr\w+|determinants?|minors?|trace|diagonal\w*|commut\w+"
    # or from a rule that is too wide. No word of another alphabet can be vouched for.
    r"|functions?|any\w*|everything|arbitrary|continu\w+|smooth|analytic|convex|linear\w*|vector|real"
    r"|roots?|.*[^a-z].*"
)
_TRUE_RULE_WORDS = [word for word, rules in _RULES.items() if FALLACY not in rules]


def rules_in(words: str, sentence: str) -> tuple[list[str], list[str]]:
    """The rules that `words`, a part of `sentence`, name; and the words that are an aside."""
    is_signed = bool(_SIGNED_WEIGHT.search(sentence) or re.search(f"§\\d+ .*{_SIGN}$", sentence))
    words = _POSITIVE_VALUES.sub(" positivity ", _SIGNED_WEIGHT.sub(" scaling ", words))
    if re.search(rf"§\d+ (?:is|are) {_SIGN}", sentence):  # This is read as an inequality.
        words = re.sub(r"\b(?:entry|entries|values?)\b", " ", words)
    elif re.fullmatch(_SIGN, words.strip()) and re.search(f"pd (?:, )?being {_SIGN}$", sentence):
        words = "positivity"
    words = _HARMLESS.sub(" ", words if is_signed else words.replace("power series", "series"))
    if re.search("hadamard|schur|wise", sentence) or not re.search("prod|power|exp|mult", sentence):
        words = re.sub(r"\b(?:gram|matrix|matrices)\b", " ", words)  # Not the matrix product.
    if circular := _CIRCULAR.search(words):
        raise Objection(Wording.unknown_words, words=circular[0])
    if not is_signed and (unsigned := _NEEDS_SIGN.search(words)):
        raise Objection(Wording.misspelt, word=unsigned[0], nearest=f"nonnegative {unsigned[0]}")
    rules, unknown = [], []
    for word in words.split():
        forms = (word, word.removesuffix("s"), re.sub("ies$", "y", word))
        if named := [rule for form in forms for rule in _RULES.get(form, ())]:
            rules += named
        elif _FILLERS.isdisjoint(forms) and not (is_signed and word in _FILLERS_WITH_SIGN):
            unknown.append(word)
    if any(map(_WEIGHTY.fullmatch, unknown)):
        raise Objection(Wording.unknown_words, words=" ".join(unknown))
    meant = {word: _meant_by(word) for word in unknown}
    rules += [rule for named in meant.values() for rule in named]
    return rules, [word for word in unknown if not meant[word]]


def _meant_by(word: str) -> list[str]:
    """The rules of the word that this one shortens or misspells."""
    longer = [each for each in _TRUE_RULE_WORDS if len(word) > 2 and each.startswith(word)]
    as_long = [each for each in _TRUE_RULE_WORDS if abs(len(each) - len(word)) < 2]
    nearest = longer or get_close_matches(word, as_long, 1, 0.8)
    return _RULES[nearest[0]] if nearest else []


_CHINESE_FOR = {
    "pd": "正定 半正定 正定核 半正定核 核 核函数 正定核函数 半正定核函数"
    " 正定性 半正定性 有效核 合法核",
    "valid": "有效的 合法的 有效 合法",
    "is": "是 为 均为 都是 也是 仍是 仍为 亦为 仍然是",
    "is not": "不是 不 并非",
    "so": "所以 因此 故 从而 于是 则 那么 可得 可知 得 得到 即 进而 推出 综上 综上所述 因而 知 有",
    "since": "因为 由于 因",
    "by": "由 根据 依据 利用 通过 据 按 用",
    "if": "若 如果",
    "let": "令 记 设 定义 取 任取",
    "it suffices": "只需 只要 只须",
    "for all": "对 对于 对任意 对所有 对于任意 对于所有"
    " 对每个 对一切 任意 对任意的 对所有的 对于任意的",
    "as": "当 作为",
    "and": "且 并且 和 与 及 以及 又 而 再 并",
    "where": "其中",
    "it": "它 其",
    "->": "收敛到 收敛于 趋于 趋向于 逐点收敛到 逐点收敛于",
    "=": "等于",
    ">=": "大于等于 不小于",
    ">": "大于",
    "oo": "无穷 无穷大",
    "hypothesis": "假设 已知 题设 题意 条件 已知条件 前提",
    "increasing": "递增 单调 单调递增 单调性",
    "constant": "常数 常值",
    "scaling": "数乘 缩放 倍 倍数 除以 伸缩 放缩",
    "coefficient": "系数",
    "positive": "正 正的",
    "positive number": "正数 正实数",
    "nonnegative": "非负 非负的",
    "positive integer": "正整数",
    "matrix": "矩阵",
    "pullback": "变量替换 换元",
    "symmetric": "对称 对称性",
    "nonnegative scaling": "非负数乘 正数乘 非负数",
    "combination": "线性组合 组合",
    "weighted sum": "加权和 加权求和",
    "sum": "求和 加法 之和 的和 相加 有限和 和的 加和 可加性",
    "partial sum": "部分和",
    "product": "乘积 乘法 相乘 之积 积 舒尔 乘以 乘",
    "power": "幂 幂次 次幂 乘方 平方",
    "induction": "归纳 归纳法 数学归纳法 归纳假设",
    "limit": "极限 取极限 收敛",
    "series": "级数 幂级数 无穷级数",
    "taylor": "泰勒 麦克劳林 展开 展开式 计算 公式 的定义 重要极限",
    "polynomial": "多项式",
    "rewrite": "代入 改写",
    "feature": "特征 特征映射 内积",
    "integral": "积分",
    "counterexample": "反例",
    "each term": "每一项 每项 各项",
    "integer": "整数",
    "nonnegative integer": "自然数",
    "real": "实数",
    ",": "时",
    ". qed": "证毕 得证 证完 命题得证",
    "": "的 也 仍 仍然 都 均 亦 显然 我们 一个 个 了 定理 性质 规则 封闭 封闭性 逐点 有限 证明"
    " 第 步 步骤 两 还 上 后 列 序列"
    " 中 这 该 此 这些 各 每 每个 所有 项 同理 同样 继续 不断 多次 次 自身"
    " 自己 已 就 便 可 将 把 来 以 依然 依旧 必 一定 构成"
    " 处处 绝对 上式 上述 课上 讲义 课堂 事实 考虑 写"
    " 存在 易 函数的 逐元素 意义 都有 之 者 一 任何 固定 前 阶 作 做 进行 要 结合 基础 恒"
    " 保持 成立 指数函数 运算 首先 其次 最后 注意到 结论 引理 命题 反复 可以 写成 在 下 点 式"
    " 项和 能 会 说明 表明 满足 具有 同时 然后 接着 现在 下面 知道 重复 应用 使用",
}
CHINESE = {word: english for english, words in _CHINESE_FOR.items() for word in words.split()}
