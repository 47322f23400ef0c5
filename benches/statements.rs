//! How many real statements become a complete spec. `STATEMENTS` names a JSON Lines file of them.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::STRESS;

/// A row has `input` and `samples`, and perhaps `statement` and `constraints`.
fn is_complete(row: &Value) -> std::io::Result<bool> {
    let part = |key: &str| row[key].as_str().unwrap_or("");
    let text = match row.get("constraints") {
        Some(_) => format!(
            "{}\n\nConstraints\n{}\n\nInput\n{}\n",
            part("statement"),
            part("constraints"),
            part("input")
        ),
        None => part("input").to_owned(),
    };
    fs::write("statement.txt", text)?;
    let mut command = Command::new(STRESS);
    command.args(["spec", "statement.txt"]);
    for (sample, number) in row["samples"].as_array().into_iter().flatten().zip(1..) {
        fs::write(format!("{number}.in"), sample.as_str().unwrap_or(""))?;
        command.arg(format!("--sample={number}.in"));
    }
    let output = command.output()?;
    fs::write("draft.spec", output.stdout)?;
    let generates = |size: &str| {
        let arguments = ["gen", "--problem", "draft.spec", "--seed", "1", "--size", size];
        Command::new(STRESS).args(arguments).output().is_ok_and(|it| it.status.success())
    };
    Ok(output.status.success() && generates("small") && generates("max"))
}

pub fn run() {
    let Ok(path) = std::env::var("STATEMENTS") else {
        return println!("Set STATEMENTS to the absolute path of a JSON Lines file.");
    };
    let text = fs::read_to_string(path).expect("the file can be read");
    println!("| lines | complete | of |\n|---|--:|--:|");
    for (skipped, name) in ["1, 3, 5, …", "2, 4, 6, …"].into_iter().enumerate() {
        let rows = text
            .lines()
            .skip(skipped)
            .step_by(2)
            .map(|line| serde_json::from_str(line).expect("JSON"));
        let results: Vec<bool> =
            rows.map(|row| is_complete(&row).expect("the scratch folder can be written")).collect();
        println!("| {name} | {} | {} |", results.iter().filter(|&&it| it).count(), results.len());
    }
}
