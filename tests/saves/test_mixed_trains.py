from railsim.mod_runtime import load_mods


def test_a_save_loads_whose_first_vehicle_has_the_fewest_axles_and_no_drive(tmp_path):
    mods = load_mods([])
    run = mods.start(line="builtin:musterbahn", consist=["builtin:eaos", "builtin:br232"])
    run.advance(1)
    run.save(tmp_path / "mixed.save")
    assert mods.load(tmp_path / "mixed.save").simulation.state_hash() == run.simulation.state_hash()
