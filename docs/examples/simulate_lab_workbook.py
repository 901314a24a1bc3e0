"""Write simulated-lab.xlsx: a year of a cooling tower's make-up and blowdown samples, laid out as a lab keeps them."""

import numpy as np
import pandas as pd

random = np.random.default_rng(1)
days = pd.bdate_range(end=pd.Timestamp.today().normalize(), periods=156, freq="C", weekmask="Mon Wed Fri")
MAKEUP = {
    "Chloride (mg/L)": 90,
    "Calcium (mg/L as CaCO3)": 70,
    "Alkalinity (mg/L as CaCO3)": 55,
    "Silica (mg/L)": 20,
    "Conductivity (µS/cm)": 620,
    "COD (mg/L)": 14,
    "TP (mg/L)": 0.12,
}


def scatter(spread: float, columns: int = len(MAKEUP)) -> np.ndarray:
    return random.lognormal(0, spread, (len(days), columns))


makeup = pd.DataFrame(scatter(0.06) * list(MAKEUP.values()), pd.Index(days.date, name="Date"), list(MAKEUP))
makeup[["COD (mg/L)", "TP (mg/L)"]] *= scatter(1, 2) ** [0.15, 0.5]
cycles = np.repeat(random.uniform(3, 5.6, 26), 6)  # the set-point changes every two weeks
cycles[-12:] = 3.6
blowdown = makeup.mul(cycles, axis="index") * scatter(0.02)
blowdown[["COD (mg/L)", "TP (mg/L)"]] /= 1 + np.outer(cycles - 1, [0.05, 0.1])  # lost to biofilm and sludge
makeup["pH"], blowdown["pH"] = 7.5 * scatter(0.02, 1), (7.6 + 1.3 * np.log10(cycles)) * scatter(0.005, 1)[:, 0]

with pd.ExcelWriter("simulated-lab.xlsx", engine="xlsxwriter") as workbook:
    for name, results in {"Make-up": makeup, "Blowdown": blowdown}.items():
        reported = results.round(2).astype(object).mask(results < 0.05, "<0.05")
        reported.to_excel(workbook, sheet_name=name, startrow=3)
        workbook.sheets[name].write("A1", "Unit 2 cooling tower: laboratory results (simulated)")
        workbook.sheets[name].write("A2", f"Sample point: {name}")
