"""What each state publishes of its farmers' applications (InVeKoS), and on what terms."""

from dataclasses import dataclass

OSM = "OSM"
"""Stands where a state's code would, for farmland from OpenStreetMap."""
_BY_2, _CC_BY = "dl-de/by-2-0", "CC BY 4.0"


@dataclass(frozen=True, kw_only=True)
class Register:
    """A WFS. Without an `endpoint` there is none, but maybe a file to `download`.

    If there is a `shapes_layer`, `layer` holds only a point in each parcel.
    An empty `licence` is one that could not be found out.
    """

    credit: str
    licence: str = ""
    endpoint: str = ""
    layer: str = ""
    shapes_layer: str = ""
    epsg: int = 25832
    output_format: str = "application/json"
    download: str = ""


_LOWER_SAXONY = Register(
    credit="SLA Niedersachsen",
    licence=_CC_BY,
    endpoint="https://sla.niedersachsen.de/agrarfoerderung/agrar_ant_inspire/wfs",
    layer="agrar_ant_inspire:GSA_AgriculturalParcel",
)
_BRANDENBURG = Register(
    credit="© GeoBasis-DE/LGB",
    licence=_BY_2,
    endpoint="https://isk.geobasis-bb.de/ows/geobroker_l_dfbk_wfs",
    layer="dfbk:dfbk",
    epsg=25833,
)

REGISTERS: dict[str, Register] = {
    "NW": Register(
        credit="© Landwirtschaftskammer Nordrhein-Westfalen",
        licence=_BY_2,
        endpoint="https://www.wfs.nrw.de/umwelt/lwk_eufoerderung",
        layer="umwelt_lwk_eufoerderung:"
        "Beantragte_und_als_foerderfaehig_festgestellte_Teilschlaege_in_NRW",
        output_format="GEOJSON",
    ),
    "NI": _LOWER_SAXONY,
    "HB": _LOWER_SAXONY,
    "HH": _LOWER_SAXONY,
    "BB": _BRANDENBURG,
    "BE": _BRANDENBURG,
    "SN": Register(
        credit="© Freistaat Sachsen, LfULG",
        licence=_BY_2,
        endpoint="https://geodienste.sachsen.de/ags/public_iwfs_gsz_invekos/MapServer/WFSServer",
        layer="invekos:AgriculturalParcel",
        shapes_layer="invekos:ReferenceParcel",
        epsg=25833,
        output_format="GEOJSON",
    ),
    "TH": Register(
        credit="© GDI-Th",
        licence=_BY_2,
        endpoint="https://www.geoproxy.geoportal-th.de/geoproxy/services/agrar/feldblock_wfs",
        layer="agrar:feldblock",
    ),
    # Bavaria's map of parcels is under CC BY-ND, which forbids making fields of it.
    "BY": Register(
        credit="Bayerische Vermessungsverwaltung / StMELF",
        licence=_CC_BY,
        endpoint="https://gdiserv.bayern.de/srv66381/services/invekos_lpis-wfs",
        layer="invekos_lpis:Feldstueck",
    ),
    "HE": Register(
        credit="Land Hessen / HVBG",
        licence=_CC_BY,
        endpoint="https://inspire-hessen.de/ows/services/"
        "org.548.11e0f9e5-4a4a-4bd8-a2ea-3fd1a9d0a3b8_wfs",
        layer="lu:ExistingLandUseObject",
    ),
    "MV": Register(
        credit="Landesamt für innere Verwaltung Mecklenburg-Vorpommern",
        endpoint="https://www.geodaten-mv.de/dienste/gdimv_feldblock_wfs",
        layer="mv:feldbloecke",
        epsg=25833,
    ),
    "SL": Register(
        credit="Landesamt für Vermessung, Geoinformation und Landentwicklung Saarland",
        licence=_CC_BY,
        endpoint="https://geoportal.saarland.de/gdi-sl/inspire/wfs_lu",
        layer="lu:ExistingLandUseObject",
    ),
    "ST": Register(
        credit="Land Sachsen-Anhalt (MWL)",
        endpoint="https://www.geodatenportal.sachsen-anhalt.de/wss/service/"
        "INSPIRE_LSA_MWL_LC_WFS/guest",
        layer="lc:LandCoverUnit",
        epsg=25833,
    ),
    "SH": Register(
        credit="Land Schleswig-Holstein",
        licence="dl-de/zero-2-0",
        download="https://service.gdi-sh.de/SH_OpenGBD/feeds/Atom_SH_Feldblockfinder_OpenGBD/",
    ),
    "BW": Register(credit="Land Baden-Württemberg"),
    OSM: Register(
        credit="© OpenStreetMap contributors",
        licence="ODbL 1.0",
        endpoint="https://overpass-api.de/api/interpreter",
    ),
}
"""By the state's code. Rhineland-Palatinate has no entry, and gets OpenStreetMap."""


def credit_for(source: str) -> str:
    """The line that must go with fields from that state. Empty for an unknown one."""
    register = REGISTERS.get(source)
    return ", ".join(filter(None, (register.credit, register.licence))) if register else ""
