"""Chinese characters that are other ways of writing the same word (异体字)."""

from functools import cache

from inkwright.engines.text.tables import read_rows

# OpenCC leaves these variants as they are, where a simplified edition prints the common form.
AS_PRINTED = str.maketrans(
    "簷媿僊賸嬾櫂牋隄慇懃彊懽缾燄幙旛醆牓臙蜺螘迺姪偪筦柂筩諠搆怳珮毬髣髴遯櫺歛顦顇驩繖秔鉏锺",
    "檐愧仙剩懒棹笺堤殷勤强欢瓶焰幕幡盏榜胭霓蚁乃侄逼管舵筒喧构恍佩球仿佛遁棂敛憔悴欢伞粳锄钟",
)


@cache
def standard_forms() -> dict[str, str]:
    """From each variant to its standard traditional character."""
    rows = read_rows("variants.tsv")
    return {variant: standard for standard, variants in rows for variant in variants}
