//! The question and the hidden prompt, on a pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use super::{AWS_INI, MARKER, SSH_KEY, Scene};

/// Runs bootstrap on a terminal that echoes, and then prints its exit code and `stty`'s settings.
fn start(scene: &Scene) -> PtySession {
    let mut shell = scene.with_cluster(scene.repo.program("sh"));
    let script = r#"exec </dev/tty; stty echo; "$0" bootstrap; echo "exit $?"; stty -a"#;
    shell.args(["-c", script, env!("CARGO_BIN_EXE_planewright")]).env("TERM", "xterm");
    let mut session = spawn_command(shell, Some(120_000)).unwrap();
    session.exp_string("https://lab.invalid").unwrap();
    session.exp_string("Bootstrap platform on lab?").unwrap();
    session
}

/// Returns what was shown up to the question.
fn answer(session: &mut PtySession, question: &str, keys: &str) -> String {
    let shown = session.exp_string(question).unwrap();
    session.send(keys).unwrap();
    session.flush().unwrap();
    shown
}

#[track_caller]
fn assert_restored(rest: &str, code: i32) {
    assert!(rest.contains(&format!("exit {code}")) && !rest.contains(MARKER), "{rest}");
    for setting in ["echo", "icanon", "isig"] {
        assert!(rest.split_whitespace().any(|word| word == setting), "no {setting} in {rest}");
    }
}

#[test]
fn the_answer_is_no_unless_it_is_yes() {
    let scene = Scene::keyless("");
    let mut session = start(&scene);
    session.send_line("").unwrap();
    assert_restored(&session.exp_eof().unwrap(), 130);
    assert_eq!(scene.log("changes"), "");
}

#[test]
fn missing_secrets_are_asked_for_unseen_until_they_are_right() {
    let scene = Scene::at("git@github.com:acme/platform.git", "--cloud aws");
    let mut session = start(&scene);
    session.send_line("y").unwrap();
    let mut shown = answer(&mut session, "private key: ", "ssh-ed25519 PlantedMarker\r");
    shown += &answer(&mut session, "private key: ", &SSH_KEY.replace('\n', "\r"));
    assert!(shown.contains("is a public key"), "{shown}");
    shown += &answer(&mut session, "Access key ID: ", "\rAKIAPlantedMarkerx\x7f\r");
    shown += &answer(&mut session, "Secret access key: ", "s3/PlantedMarker+\r");
    assert_restored(&(shown + &session.exp_eof().unwrap()), 0);
    assert_eq!(scene.data("repo-credentials")["sshPrivateKey"], SSH_KEY);
    assert_eq!(scene.data("aws-credentials")["credentials"], AWS_INI);
}

#[test]
fn ctrl_c_at_a_hidden_prompt_restores_the_echo() {
    let scene = Scene::new("--cloud aws");
    let mut session = start(&scene);
    session.send_line("y").unwrap();
    answer(&mut session, "Access key ID: ", "PlantedMarker\x03");
    assert_restored(&session.exp_eof().unwrap(), 130);
    assert_eq!(scene.log("changes"), "");
}
