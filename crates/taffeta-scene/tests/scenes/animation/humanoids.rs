//! Which joint is which bone, in the rigs that common tools make.

use serde_json::json;

use crate::models::builder::File;

/// `trunk` runs from the root to the head. Each limb hangs from the joint that it names first, and
/// has `?` for its side. A `*` marks the joints that are expected as bones, in VRM's order.
fn assert_recognized(sides: [&str; 2], trunk: &str, limbs: [&str; 2], expected: &[&str]) {
    let (mut nodes, mut marked) = (vec![json!({"mesh": 0})], Vec::new());
    let mut chain = |names: &str, side: &str| {
        let mut parent: Option<usize> = None;
        for given in names.split(", ").map(|name| name.replace('?', side)) {
            let name = given.trim_end_matches('*');
            marked.extend(given.ends_with('*').then(|| name.to_owned()));
            let known = nodes.iter().position(|node| node["name"] == name);
            let node = known.unwrap_or(nodes.len());
            if known.is_none() {
                nodes.push(json!({"name": name, "children": []}));
                parent.iter().for_each(|&it| {
                    nodes[it]["children"].as_array_mut().unwrap().push(node.into())
                });
            }
            parent = Some(node);
        }
    };
    chain(trunk, "");
    sides.into_iter().for_each(|side| limbs.into_iter().for_each(|limb| chain(limb, side)));
    let model = File::square().with_nodes(nodes.into()).read().unwrap();
    let places = model.joint_places();
    let bone = |name: &String| {
        places.iter().find(|it| it.name == *name).and_then(|it| it.humanoid.clone())
    };
    let (middle, sided): (Vec<&str>, _) =
        expected.iter().partition(|it| it.starts_with(char::is_lowercase));
    let sided = ["left", "right"]
        .into_iter()
        .flat_map(|side| sided.iter().map(move |it| format!("{side}{it}")));
    let expected = Vec::from_iter(middle.into_iter().map(String::from).chain(sided).map(Some));
    assert_eq!(Vec::from_iter(marked.iter().map(bone)), expected, "{marked:?}");
    assert_eq!(places.len(), marked.len(), "{places:?}");
}

const FULL: [&str; 14] = [
    "hips",
    "spine",
    "chest",
    "upperChest",
    "neck",
    "head",
    "Shoulder",
    "UpperArm",
    "LowerArm",
    "Hand",
    "UpperLeg",
    "LowerLeg",
    "Foot",
    "Toes",
];

#[test]
fn the_rigs_of_common_tools_are_recognized() {
    let rigs = [
        (
            ["Left", "Right"],
            "mixamorigHips*, mixamorigSpine*, mixamorigSpine1*, mixamorigSpine2*, mixamorigNeck*, mixamorigHead*, mixamorigHeadTop_End",
            "mixamorigSpine2, mixamorig?Shoulder*, mixamorig?Arm*, mixamorig?ForeArm*, mixamorig?Hand*",
            "mixamorigHips, mixamorig?UpLeg*, mixamorig?Leg*, mixamorig?Foot*, mixamorig?ToeBase*, mixamorig?Toe_End",
        ),
        (
            ["l", "r"],
            "root, pelvis*, spine_01*, spine_02, spine_03*, spine_04, spine_05*, neck_01*, neck_02, head*",
            "spine_05, clavicle_?*, upperarm_?*, lowerarm_?*, hand_?*, ik_hand_?",
            "pelvis, thigh_?*, calf_?*, foot_?*, ball_?*",
        ),
        (
            ["L", "R"],
            "Bip01, Bip01 Pelvis*, Bip01 Spine*, Bip01 Spine1*, Bip01 Spine2*, Bip01 Neck*, Bip01 Head*",
            "Bip01 Neck, Bip01 ? Clavicle*, Bip01 ? UpperArm*, Bip01 ? Forearm*, Bip01 ? Hand*",
            "Bip01 Spine, Bip01 ? Thigh*, Bip01 ? Calf*, Bip01 ? Foot*, Bip01 ? Toe0*",
        ),
        (
            ["l", "r"],
            "hip*, abdomenLower*, abdomenUpper, chestLower*, chestUpper*, neckLower*, neckUpper, head*",
            "chestUpper, ?Collar*, ?ShldrBend*, ?ShldrTwist, ?ForearmBend*, ?ForearmTwist, ?Hand*",
            "hip, pelvis, ?ThighBend*, ?ThighTwist, ?Shin*, ?Foot*, ?Metatarsals, ?Toe*",
        ),
        (
            ["L", "R"],
            "root*, spine03*, spine02*, spine01*, neck01*, head*",
            "spine01, shoulder01.?*, upperarm01.?*, upperarm02.?, lowerarm01.?*, lowerarm02.?, wrist.?*",
            "root, pelvis.?, upperleg01.?*, upperleg02.?, lowerleg01.?*, lowerleg02.?, foot.?*, toe1-1.?*",
        ),
        (
            ["left", "right"],
            "pelvis*, spine1*, spine2*, spine3*, neck*, head*",
            "spine3, ?_collar*, ?_shoulder*, ?_elbow*, ?_wrist*, ?_hand",
            "pelvis, ?_hip*, ?_knee*, ?_ankle*, ?_foot*",
        ),
        (
            ["L", "R"],
            "DEF-spine*, DEF-spine.001*, DEF-spine.002*, DEF-spine.003*, DEF-spine.004*, DEF-spine.005, DEF-spine.006*",
            "DEF-spine.003, DEF-shoulder.?*, DEF-upper_arm.?*, DEF-upper_arm.?.001, DEF-forearm.?*, DEF-forearm.?.001, DEF-hand.?*",
            "DEF-spine, DEF-thigh.?*, DEF-thigh.?.001, DEF-shin.?*, DEF-shin.?.001, DEF-foot.?*, DEF-toe.?*",
        ),
    ];
    for (sides, trunk, arm, leg) in rigs {
        assert_recognized(sides, trunk, [arm, leg], &FULL);
    }
}

#[test]
fn a_plain_rig_has_only_the_bones_that_it_has() {
    assert_recognized(
        ["l", "r"],
        "Hips*, Chest*, Head*",
        ["Chest, ?shoulder*, ?elbow*, ?hand*, ?index1*, ?index2*", "Hips, ?leg*, ?knee*, ?foot*"],
        &[
            "hips",
            "spine",
            "head",
            "UpperArm",
            "LowerArm",
            "Hand",
            "IndexProximal",
            "IndexIntermediate",
            "UpperLeg",
            "LowerLeg",
            "Foot",
        ],
    );
}
