"""Small files in the forms in which historians, loggers and lab systems export."""

import pytest

from core.plant import Plant
from tests.intake.files import cells, question, read, times, values


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Wed Mar 13 08:05:00 PDT 2024", "2024-03-13 08:05"),
        ("13-MAR-24 02.30.00.000000000 PM", "2024-03-13 14:30"),
        ("13.03.2024 08:00 - 09:00", "2024-03-13 08:00"),
        ("03/13/2024 08:00 - 03/14/2024 08:00", "2024-03-13 08:00"),
        ("03/13/2024 - 03/14/2024", "2024-03-13"),
        ("Mi. 13.03.2024", "2024-03-13"),
        ("mardi 12 mars 2024", "2024-03-12"),
        ("14/out/24", "2024-10-14"),
        ("2024031308", "2024-03-13 08:00"),
        ("08:05 13/03/2024", "2024-03-13 08:05"),
        ("Q2 2024", "2024-04-01"),
    ],
)
def test_a_time_as_a_system_writes_it(written, meant):
    assert times(f"Time;Flow\n{written};1,5\n") == [meant]


@pytest.mark.parametrize(
    ("content", "meant"),
    [
        ("Year,DOY,Hour,Flow\n2024,61,100,1.3\n2024,62,1300,1.4\n", ["2024-03-01 01:00", "2024-03-02 13:00"]),
        ("YY,MM,DD,hh,mm,Flow\n2024,03,01,00,30,1.2\n2024,03,01,01,00,1.3\n", ["2024-03-01 00:30", "2024-03-01 01:00"]),
        ("Period,Flow\n202401,1.1\n202402,1.2\n", ["2024-01-01", "2024-02-01"]),
        ("Report for 2024\nMonth,Flow\nJanuary,1.1\nFebruary,1.2\nTotal,2.3\n", ["2024-01-01", "2024-02-01"]),
    ],
)
def test_a_time_in_parts(content, meant):
    assert times(content) == meant


@pytest.mark.parametrize(
    "content",
    [
        '"Date Time, GMT-07:00",Flow\n2024-07-13 08:00,1.5\n',
        "Timestamp (UTC-07:00),Flow\n2024-07-13 08:00,1.5\n",
        "Date,Time (GMT),Flow\n2024-07-13,15:00,1.5\n",
        "Time,tz_cd,Flow\n2024-07-13 15:00,UTC,1.5\n",
    ],
)
def test_the_clock_that_a_heading_states_is_converted_to_the_plants(content):
    assert cells(read(content, plant=Plant(timezone="America/Denver"))) == {"Flow": [("2024-07-13 09:00", 1.5)]}


EXPORTS = {
    "Campbell TOA5": (
        '"TOA5","Outfall","CR1000X","123","Std.05","CPU:a.CR1X","43","Min15"\n"TIMESTAMP","RECORD","Batt","Temp"\n'
        '"TS","RN","Volts","Deg C"\n"","","Min","Avg"\n'
        '"2024-03-01 00:00:00",1,12.6,"NAN"\n"2024-03-01 00:15:00",2,12.5,11.4\n',
        {"Batt": [12.6, 12.5], "Temp": [11.4]},
    ),
    "USGS RDB": (
        "# Data for site 01646500\n#\n#     TS   parameter     Description\n"
        "#  69928       00060     Discharge, cfs\n#\n"
        "datetime\ttz_cd\t69928_00060\n20d\t6s\t14n\n2024-03-01 00:00\tEST\t12300\n2024-03-01 00:15\tEST\t12400\n",
        {"69928_00060": [12300, 12400]},
    ),
    "whole lines in quotes": ('"Date,pH"\n"2024-03-01,7.1"\n"2024-03-02,7.2"\n', {"pH": [7.1, 7.2]}),
    "cells as formulas": ('Date,TP\n="2024-03-01",="<0.05"\n="2024-03-02",="0.6"\n', {"TP": ["<0.05", 0.6]}),
    "PI Web API": (
        "Name,Timestamp,Value,Good,Questionable\nFIT,2024-03-13 00:00,12.1,True,False\n"
        "FIT,2024-03-13 01:00,248,False,False\nFIT,2024-03-13 02:00,99,True,True\n",
        {"FIT": [12.1]},
    ),
    "Ignition's tables": (
        "tagpath,intvalue,floatvalue,dataintegrity,t_stamp\nflow,,12.1,192,1710288000000\npump,1,,192,1710288000000\n"
        "flow,,0,0,1710288060000\npump,0,,192,1710288060000\n",
        {"flow": [12.1], "pump": [1, 0]},
    ),
    "an alarm is a good reading": (
        "Timestamp,Status,Cond\n2024-03-13 00:00,{ok},1510\n2024-03-13 00:15,{fault},0\n"
        "2024-03-13 00:30,{alarm},2512\n",
        {"Cond": [1510, 2512]},
    ),
    "one tag under another": (
        "Tagname,FIT\nTime,Value\n2024-03-01 00:00,12\n2024-03-01 01:00,13\n"
        "Tagname,AIT\nTime,Value\n2024-03-01 00:00,7\n2024-03-01 01:00,8\n",
        {"FIT": [12, 13], "AIT": [7, 8]},
    ),
    "a tag in each caption": (
        "Tag: FIT\nTime,Value\n2024-03-01 00:00,12\n\nTag: AIT\nTime,Value\n2024-03-01 00:00,7\n",
        {"FIT": [12], "AIT": [7]},
    ),
    "Chinese online monitor": (
        "监测时间,COD,数据标记,氨氮,数据标记\n2024-03-01 00,21,N,0.5,N\n2024-03-01 01,500,C,0.6,N\n"
        "2024-03-01 02,90,T,0,D\n",
        {"COD": [21, 90], "氨氮": [0.5, 0.6]},
    ),
    "LIMS with control samples": (
        "Sample ID,Date Sampled,Analyte,Result,QC Type\nEffluent,2024-03-13,Copper,5.2,Sample\n"
        "Effluent,2024-03-13,Copper,105,MS\nMethod Blank,,Copper,ND,MB\nEffluent,2024-03-20,Copper,6.2,Sample\n",
        {"Copper": [5.2, 6.2]},
    ),
    "EQuIS": (
        "sample_date,fraction,chemical_name,result_value,detect_flag,reporting_detection_limit\n"
        "2024-03-13,T,Copper,5.2,Y,1\n2024-03-13,D,Copper,1,N,1\n2024-03-13,N,pH,7.1,Y,\n2024-03-20,T,Copper,,N,0.5\n",
        {"Copper T": [5.2, "<0.5"], "Copper D": ["<1"], "pH": [7.1]},
    ),
    "Water Quality Portal": (
        "ActivityStartDate,ResultDetectionConditionText,CharacteristicName,ResultMeasureValue\n"
        "2024-03-01,Not Detected,Ammonia,\n2024-04-01,,Ammonia,0.05\n",
        {"Ammonia": ["ND", 0.05]},
    ),
    "French lab": (
        "Date;Point;Paramètre;Résultat;LQ\n11/03/2024;Entrée;MES;1 250,5;2\n13/03/2024;Sortie;MES;<LQ;2\n",
        {"Entrée MES": [1250.5], "Sortie MES": ["<2"]},
    ),
    "counts and estimates": (
        "Date,Coli\n2024-03-01,2.4×10³\n2024-03-02,3.5x10^2\n2024-03-03,12 J\n",
        {"Coli": [2400, 350, 12]},
    ),
    "a limit in brackets": ("Date,BOD\n2024-03-01,BDL (DL:2)\n2024-03-02,BLQ\n", {"BOD": ["<2", "ND"]}),
    "a status for each tag": (
        "Time,Flow,Status,pH,Status\n2024-03-13 08:00,1.1,192,7.1,192\n2024-03-13 08:01,0,24,7.2,192\n",
        {"Flow": [1.1], "pH": [7.1, 7.2]},
    ),
    "thousands as K": ("Date,Flow\n2024-03-01,1.20 K\n2024-03-02,980\n", {"Flow": ["?1.20 K", 980]}),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_goes_in_without_options(export):
    content, expected = EXPORTS[export]
    assert values(content) == expected


def test_a_discharge_monitoring_report_keeps_its_statistics_and_loads_apart():
    head = (
        "limit_begin_date,parameter_desc,limit_value_type_code,limit_value_nmbr,limit_unit_desc,"
        "statistical_base_short_desc,limit_value_qualifier_code,monitoring_period_end_date,dmr_value_nmbr,"
        "dmr_unit_desc,dmr_value_qualifier_code\n"
    )
    rows = [("C2", "mg/L", "MO AVG", 5, "<"), ("C3", "mg/L", "DAILY MX", 15, "="), ("Q1", "lb/d", "MO AVG", 100, "=")]
    body = [
        f"01/01/2020,TSS,{code},30,{unit},{statistic},<=,{end},{value},{unit},{sign}\n"
        for end in ("01/31/2024", "02/29/2024")
        for code, unit, statistic, value, sign in rows
    ]
    assert {name: pairs[0] for name, pairs in cells(read(head + "".join(body))).items()} == {
        "TSS MO AVG": ("2024-01-31", "<5"),
        "TSS DAILY MX": ("2024-01-31", 15),
        "TSS MO AVG (lb/d)": ("2024-01-31", 100),
    }


def test_samples_of_two_places_taken_minutes_apart_are_not_mixed():
    content = "Date,Client ID,Analyte,Result\n" + "".join(
        f"2024-03-{day} 08:00,Final,TSS,5\n2024-03-{day} 08:20,Raw,TSS,200\n" for day in (13, 20)
    )
    assert question(content).key == "labels:Client ID"
    assert values(content, labels="points") == {"Final TSS": [5, 5], "Raw TSS": [200, 200]}


def test_factorytalk_marks_only_the_bad_readings():
    content = "Date,Time,Millitm,FIT,Sts_00\n03/13/2024,00:00:00,123,12.1,\n03/13/2024,00:01:00,456,0,E\n"
    assert "blank" in question(content).options
    assert values(content, good="blank") == {"FIT": [12.1]}
