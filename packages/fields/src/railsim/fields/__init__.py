"""Farmland from the registers of the German states, from local files, or from OpenStreetMap."""

from railsim.fields.crops import CROPS, CropChoice, CropTables, osm_crop
from railsim.fields.files import read_parcels
from railsim.fields.gathering import Batch, Harvest, gather
from railsim.fields.parcel import Parcel
from railsim.fields.registers import OSM, REGISTERS, Register, credit_for
from railsim.fields.states import states_touched
from railsim.fields.tidying import Plot, furrow_direction_deg, tidy

__all__ = [
    "CROPS",
    "OSM",
    "REGISTERS",
    "Batch",
    "CropChoice",
    "CropTables",
    "Harvest",
    "Parcel",
    "Plot",
    "Register",
    "credit_for",
    "furrow_direction_deg",
    "gather",
    "osm_crop",
    "read_parcels",
    "states_touched",
    "tidy",
]
