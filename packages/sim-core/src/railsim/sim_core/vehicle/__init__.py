"""The vehicle file: `VehicleSpec` and the records inside it."""
