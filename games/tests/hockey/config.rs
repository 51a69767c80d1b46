use bitstep_games::hockey;
use serde_json::json;

#[test]
fn a_bad_config_names_its_key() {
    for (config, message) in [
        (json!({"goals": 3}), "`goals`: unknown field"),
        (json!({"goals_to_win": 0}), "`goals_to_win`: 0 is out of range; it must be 1 to"),
        (json!({"goals_to_win": "three"}), "`goals_to_win`: invalid type"),
        (
            json!({"puck_top_speed": 51}),
            "`puck_top_speed`: 51 is out of range; it must be 0.1 to 50",
        ),
        (json!({"mallet_grip": 1e30}), "`mallet_grip`: 1e30 is out of range"),
        (json!({"corner_radius": 0.05}), "`corner_radius`: 0.05 is out of range"),
        (
            json!({"puck": {"position": [0.5, 0]}}),
            "`puck.position`: the puck must lie on the table",
        ),
        (json!({"puck": {"position": [3, 0]}}), "`puck.position`: the puck must lie on the table"),
        (json!({"puck": {"position": [2e9, -2e9]}}), "`puck.position`: the puck must lie on"),
        (
            json!({"puck": {"velocity": [9, 0]}}),
            "`puck.velocity`: 9.00 is over `puck_top_speed`, 8",
        ),
    ] {
        let error = hockey::rules().setup(&config, 0).expect_err(message).to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_setup_holds_every_default_as_it_would_be_typed() {
    let setup = hockey::rules().setup(&json!({"goals_to_win": 3}), 5).unwrap();
    assert_eq!(setup.config["goals_to_win"], 3);
    assert_eq!(setup.config["table_width"], 1.038);
    assert_eq!(setup.config["max_frames"], 54_000);
    assert_eq!(hockey::rules().setup(&setup.config, 5).unwrap(), setup);
}

#[test]
fn inputs_read_and_write_as_the_manual_says() {
    let round_trip = |text| json!(serde_json::from_str::<hockey::Input>(text).unwrap());
    assert_eq!(round_trip(r#"{"target": [0.1234, -0.8]}"#), json!({"target": [0.1235, -0.8]}));
    assert_eq!(round_trip(r#"{"target": null}"#), json!(hockey::Input::default()));
}
