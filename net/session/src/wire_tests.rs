//! The bytes of each kind of packet, worked out from bincode's format. If one has to change, so does
//! `VERSION` in `net/src/lobby/message.rs`, or two releases would misread each other.

use bitstep_core::{PackedInput, codec};
use data_encoding::HEXLOWER;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::bundle::Bundle;
use crate::input_run::InputRun;
use crate::packet::{Answer, Body, Packet, Question};

const CHUNK: &str = "09 01 020100";
const REPORT: &str = "0a 0102030405060708";

fn chunk() -> Value {
    json!({"after": 9, "entries": [[1, 0]]})
}

/// The fields are given by name, so that swapping two fields of one type fails the test.
#[track_caller]
fn assert_bytes<T: Serialize + DeserializeOwned>(fields: Value, hex: &str) {
    let value: T = serde_json::from_value(fields).unwrap();
    assert_eq!(HEXLOWER.encode(&codec::compact(&value)), hex.replace(' ', ""));
}

#[test]
fn a_packet_starts_with_its_match_number_membership_and_stamp() {
    let packet = json!({
        "match_number": 3,
        "membership": {"members": 5, "incarnations": [0, 300]},
        "absent": 2,
        "stamp": {"sent": 1000, "echo": 7},
        "body": "Out",
    });
    assert_bytes::<Packet>(packet, "03 05 0200fb2c01 02 fbe803 0107 06");
}

#[test]
fn each_kind_of_body_keeps_its_bytes() {
    let report = json!({"frame": 10, "history": [1, 2, 3, 4, 5, 6, 7, 8]});
    let timing = json!({"position": 11, "lead": -2, "delay": 4});
    let traffic = json!({"received": 12, "inputs": null});
    let playing = json!({"base": 9, "report": report, "timing": timing, "traffic": traffic});
    let wanted = json!({"id": 8, "pieces": [2]});
    let evidence = json!({"reports": [report], "wants": wanted});
    let piece = json!({"id": 8, "count": 3, "index": 2, "bytes": [7]});
    let holding = json!({"last_frame": 5, "has_recording": true});
    let returning = |want| json!({"Returning": {"want": want, "holding": holding}});
    for (body, hex) in [
        (json!({"Waiting": {"frozen_at": 9}}), "00 09".to_owned()),
        (returning(json!({"FramesAfter": 9})), "01 010009 0501".to_owned()),
        (returning(json!({"Snapshot": wanted})), "01 0101 0108 0102 0501".to_owned()),
        (json!({"History": chunk()}), format!("02 {CHUNK}")),
        (json!({"Playing": playing}), format!("03 09 {REPORT} 0b0304 0c00")),
        (json!({"Done": {"report": report, "has_yours": true}}), format!("04 {REPORT} 01")),
        (json!({"Desync": evidence}), format!("05 01{REPORT} 01 0108 0102")),
        (json!({"Aside": {"Snapshot": piece}}), "0700 08 03 02 0107".to_owned()),
        (json!({"Aside": {"Evidence": piece}}), "0701 08 03 02 0107".to_owned()),
        (json!({"Aside": {"WantsEarlier": {"after": 1, "until": 2}}}), "0702 01 0102".to_owned()),
        (json!({"Aside": {"Earlier": chunk()}}), format!("0703 {CHUNK}")),
    ] {
        assert_bytes::<Body>(body, &hex);
    }
}

#[test]
fn inputs_go_as_their_changes_from_frame_to_frame() {
    let bundle = |input: [u8; 2]| Bundle::pack(&[Some(PackedInput::from_bytes(&input)), None]);
    let bundles = [[5, 6], [5, 7]].map(|input| bundle(input).unwrap());
    let run = InputRun::new(13, bundles.iter().map(Bundle::bytes));
    assert_bytes::<InputRun>(json!(run), "0d 020606 08 1f0201020506 1007");
}

#[test]
fn a_spectators_question_and_its_answer_keep_their_bytes() {
    let question =
        json!({"match_number": 3, "want": {"FramesAfter": 9}, "earlier": {"after": 1, "until": 2}});
    assert_bytes::<Question>(question, "03 010009 010102");
    let answer = json!({"match_number": 3, "chunk": chunk(), "last": 10, "snapshot": [], "earlier": "Lacking", "restarts": 2});
    assert_bytes::<Answer>(answer, &format!("03 01{CHUNK} 010a 00 01 02"));
}
