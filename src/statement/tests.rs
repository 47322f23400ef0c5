use super::*;

#[test]
#[ignore]
fn survey() {
    let path = std::env::var("SURVEY").unwrap();
    let half: usize = std::env::var("HALF").map_or(0, |it| it.parse().unwrap());
    for line in std::fs::read_to_string(path).unwrap().lines().skip(half).step_by(2) {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let part = |key: &str| row[key].as_str().unwrap_or("").to_owned();
        let text = match row.get("constraints") {
            Some(_) => format!(
                "{}\n\nConstraints\n{}\n\nInput\n{}\n",
                part("statement"),
                part("constraints"),
                part("input")
            ),
            None => part("input"),
        };
        let samples: Vec<String> = serde_json::from_value(row["samples"].clone()).unwrap();
        let start = std::time::Instant::now();
        let drafted = std::panic::catch_unwind(|| {
            Statement::new(&text).and_then(|it| draft(Some(&it), &samples))
        });
        let (source, flaws) = match drafted {
            Ok(Ok(draft)) => (draft.source, draft.flaws),
            Ok(Err(error)) => (String::new(), vec![format!("{error:#}")]),
            Err(_) => (String::new(), vec!["PANIC".to_owned()]),
        };
        println!(
            "{}",
            serde_json::json!({"id": part("id"), "text": text, "samples": samples, "source": source, "flaws": flaws, "ms": start.elapsed().as_millis() as u64})
        );
    }
}
