"""Chinese, put word by word into the English that the reader knows."""

import re

_SIMPLIFIED = str.maketrans(
    "設為對負數點歛斂證項級極積開綫線組閉這個們當則於與題據歸納陣計質條幂冪還從義實記滿係變響壞後應樣顯論結無窮權縮運處絕將來過稱單調遞",
    "设为对负数点敛敛证项级极积开线线组闭这个们当则于与题据归纳阵计质条幂幂还从义实记满系变响坏后应样显论结无穷权缩运处绝将来过称单调递",
)
_CHINESE_FOR = {
    "pd": "正定 半正定 正定核 半正定核 核 核函数 正定核函数 半正定核函数 正定函数 非负定"
    " 正定性 半正定性 有效核 合法核",
    "valid": "有效的 合法的 有效 合法",
    "is": "是 为 均为 都是 也是 仍是 仍为 亦为 仍然是 就是 即为 正是 恰为 恰好是",
    "is not": "不是 不 并非 未 没有 没 无需 不用",
    "keeps": "不改变 不影响 不破坏 不会改变 不会破坏 不变",
    "so": "所以 因此 故 从而 于是 则 那么 可得 可知 得 得到 即 进而 推出 综上 综上所述 因而 知 有"
    " 即得 由此 可见 推得 易知 易得 故而 特别地 也就是 也就是说",
    "since": "因为 由于 因",
    "by": "由 根据 依据 利用 通过 据 按 用 依 按照 理由 结合",
    "if": "若 如果",
    "let": "令 记 设 定义 取 任取 记作 记为 固定 给定 构造",
    "it suffices": "只需 只要 只须 只需要",
    "to show": "要证 求证 下证 欲证 要证明 先证 下面证 下面证明",
    "for all": "对 对于 对任意 对所有 对于任意 对于所有 对任何 对每一 对每一个 对于每个 对于一切"
    " 对每个 对一切 任意 对任意的 对所有的 对于任意的 任意的",
    "as": "当 作为",
    "and": "且 并且 和 与 及 以及 又 而 再 并 而且",
    "where": "其中",
    "it": "它 其 上式 该式 此式",
    "from": "从",
    "to": "到 至",
    "->": "收敛到 收敛于 收敛至 趋于 趋向于 趋近于 趋向",
    "=": "等于 写成 写为 展开为 展开成 表示为 表示成 写作",
    ">=": "大于等于 不小于",
    ">": "大于",
    "<": "小于",
    "oo": "无穷 无穷大 正无穷",
    "0": "零",
    "hypothesis": "假设 已知 题设 题意 条件 已知条件 前提 题目 假定",
    "constant": "常数 常值 常函数 常数函数 常值函数 全1",
    "scaling": "数乘 缩放 倍 倍数 除以 伸缩 放缩 标量",
    "coefficient": "系数 权重 权",
    "positive": "正 正的",
    "positive number": "正数 正实数",
    "nonnegative": "非负 非负的",
    "positive integer": "正整数",
    "nonnegative scaling": "非负数乘 正数乘 非负数",
    "nonnegative combination": "锥组合 凸锥",
    "combination": "线性组合 组合",
    "weighted sum": "加权和 加权求和",
    "sum": "求和 加法 之和 的和 相加 有限和 和的 加和 可加性 加 加上 累加 其和 个和 两和",
    "partial sum": "部分和",
    "product": "乘积 乘法 相乘 之积 积 舒尔 自乘 连乘",
    "multiply": "乘以 乘 乘上",
    "power": "幂 幂次 次幂 乘方 平方 次方 方幂",
    "induction": "归纳 归纳法 数学归纳法 归纳假设 递推",
    "limit": "极限 取极限 收敛 保号性",
    "series": "级数 幂级数 无穷级数 无穷和",
    "taylor": "泰勒 麦克劳林 展开 展开式 计算 公式 的定义 重要极限 化简",
    "polynomial": "多项式",
    "rewrite": "代入 改写",
    "feature": "特征 特征映射 内积",
    "pullback": "变量替换 换元",
    "integral": "积分",
    "counterexample": "反例",
    "each term": "每一项 每项 各项",
    "right side": "右端 右边 右式",
    "left side": "左端 左边 左式",
    "matrix": "矩阵",
    "gram matrix": "核矩阵",
    "entrywise": "逐元素 按元素 逐项",
    "hadamard": "哈达玛 阿达玛",
    "vector": "向量",
    "exp": "指数函数",
    "symmetric": "对称 对称性",
    "similarly": "同理 同样 类似 类似地",
    "integer": "整数",
    "nonnegative integer": "自然数",
    "real": "实数 实",
    ",": "时",
    ". qed": "证毕 得证 证完 命题得证 命题成立 结论成立 即证 证明完毕",
    # These can make a reason false.
    "increasing": "递增 单调 单调递增 单调性",
    "composition": "复合 套",
    "inverse": "倒数 逆 之商 相除",
    "difference": "之差 相减 线性空间 向量空间",
    "only": "仅 只 仅当",
    "approximately": "近似 约等于 忽略 舍去 略去 很小 高阶无穷小",
    "large": "足够 充分 很大",
    "function": "函数",
    "convex": "凸",
    "continuous": "连续 光滑 解析",
    "bounded": "有界 下界 上界 不等式",
    "entries": "元素 取值",
    "eigenvalue": "特征值 对角 行列式 主子式 谱",
    "negative": "负",
    "open": "开集",
    "roots": "开方 开平方 根号 平方根",
    "uniformly": "一致",
    "contradiction": "矛盾 反证",
    "": "的 也 仍 仍然 都 均 亦 显然 我们 一个 个 了 定理 性质 规则 封闭 封闭性 逐点 有限 证明"
    " 第 步 步骤 两 还 上 后 列 序列 中 这 该 此 这些 各 每 每个 所有 项 继续 不断 多次 次 自身"
    " 自己 已 就 便 可 将 把 来 以 依然 依旧 必 一定 构成 处处 绝对 上述 课上 讲义 课堂 事实"
    " 考虑 写 存在 易 函数的 意义 都有 之 者 一 任何 前 阶 作 做 进行 要 基础 恒 保持 成立"
    " 运算 首先 其次 最后 注意到 注意 结论 引理 命题 反复 可以 在 下 点 式 项和 能 会"
    " 说明 表明 满足 具有 同时 然后 接着 现在 下面 知道 重复 应用 使用 证 解 答 原 全 组成 部分"
    " 偶数 奇数 偶 奇 边 交换 顺序 次序 任意性 二 三 那 条 给 给出 地 关于 对应 相应 半径 思路"
    " 起来 一下 逐 个数 所得 结果 课本 书 讲过 学过 过 仅仅是 分别 各自 本身 整个 以上 上面 前面"
    " 先 分开 拆 分成 相当于 于 全体 集合 锥 闭集 闭",
}
_ENGLISH = {word: english for english, words in _CHINESE_FOR.items() for word in words.split()}
_WORD = re.compile("|".join(sorted(_ENGLISH, key=len, reverse=True)))
_PHRASES = [
    (r"前 ?[\w+]{1,3} ?项之?和", " "),
    (r"全 1", "全1"),
    (r"(?<![由据依纳])假设(?= ?[a-zA-Z][_^])", "若"),
    (r"k ?的 ?([a-z]) ?次[方幂](?! ?k)", r" 幂 k^\1 "),
    (r"(?<=[a-z]) ?的阶乘", "!"),
    (r"(?<=\^[a-z]) 除以 ?(?=[a-z]!)", "/"),
    (r"在 ?R ?上", "处处"),
    (r"(?<=[只仅])(需要?|要|须)证明?", r"\1"),
    (r"吗 ?\? ?[是对]的?", ","),
]


def in_english(line: str) -> str:
    if line.isascii():
        return line
    line = line.translate(_SIMPLIFIED)
    for pattern, replacement in _PHRASES:
        line = re.sub(pattern, replacement, line)
    line = _WORD.sub(lambda word: f" {_ENGLISH[word[0]]} ", line)
    return re.sub("[一-鿿]+", r" \g<0> ", line)
