"""The words by which exports announce their structure: times, sample numbers, tags, quality codes, summaries."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache


@lru_cache(maxsize=20_000)
def words(text: str) -> str:
    """Lower-case words with single spaces: "SampleDate_UTC" gives "sample date utc"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return " ".join(re.findall(r"[^\W_]+|[#%]", spaced.casefold()))


@lru_cache(maxsize=20_000)
def fold(text: str) -> str:
    """What two spellings of one name share, whatever their case, spacing and width."""
    return re.sub(
        r"[\s_]+|(?<=[^\W\d])-|-(?=[^\W\d])|(?<=[^\W\d])\.$", "", unicodedata.normalize("NFKC", text).casefold()
    )


@dataclass(frozen=True)
class Words:
    pattern: str

    def names(self, text: str) -> bool:
        """The text is one of these and nothing more, but for a remark in brackets."""
        return bool(re.fullmatch(self.pattern, words(re.sub(r"(?<=.)[(\[（].*", "", text))))

    def within(self, text: str) -> bool:
        return bool(re.search(f"(?<![a-z])(?:{self.pattern})(?![a-z])", words(text)))


DATE = Words(r"(sampl(e|ing) |collection )?date( sampled| collected)?|datum|fecha|(采样|取样|监测|检测)?日期")
CLOCK = Words(
    r"(sampl(e|ing) |collection |start |local )?time( sampled| collected| of day)?|hour( ending)?|hr|hh|hhmm"
    r"|(uhr)?zeit|hora|heure|tijd|(采样|取样|监测)?(时间|时刻)|时"
)
TIME = Words(
    r"date|time|date ?time|time ?stamp|t stamp|ts|epoch|unix|datum|(uhr)?zeit(stempel|punkt)?"
    r"|fecha|hora|heure|日期|时间"
)
OTHER_TIME = Words(
    r"analy\w+|receiv\w+|report\w*|prep\w*|print\w*|enter\w*|approv\w+|modif\w+|updat\w+|due|end|stop|to|utc"
    r"|limit|expir\w+|duration|elapsed|run\w*|calibrat\w+|分析|报告|接收|结束"
)
YEAR, MONTH = Words(r"year|yr|yy(yy)?|jahr|年份?"), Words(r"month|mon|mo|monat|月份?")
DAY, MINUTE = Words(r"day( of( the)? month)?|dd|tag|jour|día|日"), Words(r"minute|分")
ZONE = Words(r"tz( cd)?|time ?zone|时区")
PERIOD = Words(r"((report(ing)?|monitoring) )?(month|period)|year ?month|monat|月份|年月")
WEEKDAY = Words(r"day of( the)? week|week ?day|dow|wochentag|星期")
DAY_OF_YEAR = Words(r"doy|day of( the)? year|julian( day)?|j ?day")
SAMPLE = Words(r"(sample|lab|probe)( ?(no|nr|num|number|id|code|#))?|样品(编)?号|样品|样本(编号)?")
COUNTER = Words(r"no|nr|num|number|id|#|s no|sr no|index|row|record|run|obs|unnamed 0|序号|编号")

TAG = Words(
    r"(tag|var|variable|param|parameters?|analyte|characteristic|determinand|test|item|signal|sensor|channel|metric"
    r"|chemical|compound|field)( ?(name|id|index|label|path|desc|description))?|paramètre|parámetro|parâmetro|parametro"
    r"|name|analysis|constituent|component|pollutant|measurement|(kenn|mess)grösse"
    r"|(检测|监测|分析|化验)?(项目|指标|参数|因子)(名称)?|位号|变量名?"
)
PARAMETER = Words(r"(parameter|analyte|determinand|test|analysis|constituent)s?|(检测|分析|化验)?(项目|指标)")
VALUE = Words(
    r"(var|tag|numeric|float|int|final|reported|measured|result|result measure|dmr)? ?(value|result)s?( (num|nmbr))?"
    r"|value y|val|res|reading|pv|concentration|(mess)?wert|ergebnis|(meet)?waarde|valore?|valeur|résultat|resultado"
    r"|(检测|监测|测定|分析)?(值|结果)|数值|浓度"
)
UNIT = Words(
    r"(result |result measure measure |eng |engineering |dmr |determinand )?units?"
    r"( of measure| code| name| desc| label| abbreviation)?|uom|eu|einheit|eenheid|unit[éà]|unidade?|单位|计量单位"
)
QUALIFIER = Words(
    r"qual|(dmr value |measure )?qualifiers?( code)?|q|flags?|remark code|sign|prefix|operator|censor\w*"
    r"|(result )?detect\w* condition( text)?|符号"
)
QUALITY = Words(
    r"(opc |data )?quality( code| detail| flag)?|validity|valid|data ?integrity|qc( code| flag)?|质量(码|戳)?"
)
STATUS = Words(r"status|state|flag|状态")
ABOUT_TEST = Words(r"(analytical |test )?method|cas( (no|rn|number))?|(检测|分析)?方法")
FACET = Words(
    r"(result )?(sample )?fraction( text)?|total or dissolved|statistic"
    r"|statistical base( short)?( desc)?|aggregat(e|ion)"
)
SAMPLE_KIND = Words(
    r"(qc|qa|sample|activity|result|analyte) ?type( code)?|(client )?sample( (id|name))?|样品(类型|名称)"
)
CONTROL = Words(
    r"((method|lab|field|trip|equipment|reagent) )?blank|matrix spike( dup\w*)?|lab(oratory)? control.*|surr?(ogate)?"
    r"|msd?|lcsd?|mb|mblk|blk|ccv|ccb|icv|icb|quality control.*(blank|spike).*|\w*空白|加标\w*|质控样|标准样品"
)
DETECTION_LIMIT = Words(
    r"(method |reporting )?(detection|reporting) limit|detection quantitation limit measure measure value"
    r"|mdl|rl|mrl|dl|lod|loq|lor|pql|lq|bestimmungsgrenze|检出限"
)
PLACE = Words(
    r"(cooling )?tower( no| id| name)?|(sampl(e|ing) |monitoring )?(point|location|station|site)"
    r"( id| name| no| code| desc| identifier)?"
    r"|plant|outfall( id| no| number)?|perm feature nmbr|stream|source|train|basin|(water|sample) type|messstelle"
    r"|(采样|取样|监测)(点位?|地点)|点位|冷却塔|水样"
)
NAMING = Words(r"sample|client|desc(ription)?|name|location|point|site|样品|名称")
SITE = Words(r"site|catchment|watershed|station")
NOT_A_PLACE = Words(
    r"shift|operator|analyst|by|initials|weather|comments?|remarks?|notes?|method|rep(licate)?|dup\w*|班次|备注|人|员"
)
SUBHEADING = Words(
    r"in|out|(in|ef)f(luent)?|(in|out)let|raw|final|min|max|avg|mean|smp|tot|am|pm|进水|出水|补水|排污水?"
)
SUMMARY = Words(
    r"((grand|sub|monthly|weekly|daily|annual|permit) ?)?(totals?|sum|average|avg|mean|median|min(imum)?|max(imum)?"
    r"|count|st ?d ?(dev)?|standard deviation|sd|limits?|target|spec)|summe|mittel(wert)?"
    r"|合计|总计|小计|平均值?|均值|最[大小高低]值?|标准值?|限值|(控制|排放)(指标|标准|范围)|\w*总量"
)
SUMMARY_SHEET = Words(r"summary|totals|averages|means|overview|übersicht|zusammenfassung|汇总|统计|平均|年报")

_POINTS = {
    "make-up": r"make[ _-]?up|补充?水",
    "blowdown": r"blow[ _-]?down|排污水?",
    "circulating": r"(re)?circulating|循环水",
    "influent": r"influent|inlet|inflow|zulauf|entrée|entrada|进水",
    "effluent": r"effluent|outlet|outflow|ablauf|sortie|salida|saída|出水",
}


def point_in(text: str) -> tuple[str, str] | None:
    """The one sampling point that `text` names: its usual name and its spelling there."""
    found = [
        (point, match[0])
        for point, pattern in _POINTS.items()
        if (match := re.search(f"(?i)(?<![a-z])(?:{pattern})(?![a-z])", text))
    ]
    return found[0] if len(found) == 1 else None
