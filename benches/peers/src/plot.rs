//! Compile time against run time, as SVG.

/// Each point is a name, its compile time over Tablature's, and its code's run time over that of `llc -O2`.
pub fn plot(points: &[(&str, f64, f64)]) -> String {
    let slowest = (points.iter().map(|point| point.2).fold(1.5, f64::max) * 2.0).ceil() / 2.0;
    let x = |cost: f64| 110.0 + 170.0 * cost.log10();
    let y = |time: f64| 280.0 - 250.0 * (time - 0.75) / (slowest - 0.75);
    let text = |x: f64, y: f64, anchor: &str, text: &str| {
        format!("<text x=\"{x:.0}\" y=\"{y:.0}\" text-anchor=\"{anchor}\">{text}</text>\n")
    };
    let line = |from: (f64, f64), to: (f64, f64)| {
        format!("<path d=\"M{:.0} {:.0}L{:.0} {:.0}\" stroke=\"#ddd\"/>\n", from.0, from.1, to.0, to.1)
    };
    let mut svg = String::from(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 680 330\" width=\"680\" font-family=\"sans-serif\" \
         font-size=\"13\">\n<rect width=\"680\" height=\"330\" fill=\"white\"/>\n",
    );
    for cost in [1.0, 10.0, 100.0, 1000.0] {
        svg += &(line((x(cost), 30.0), (x(cost), 280.0)) + &text(x(cost), 297.0, "middle", &format!("{cost}×")));
    }
    for time in (2..=(slowest * 2.0) as u32).map(|halves| f64::from(halves) / 2.0) {
        svg += &(line((60.0, y(time)), (660.0, y(time))) + &text(52.0, y(time) + 4.0, "end", &format!("{time:.1}×")));
    }
    svg += &text(360.0, 320.0, "middle", "Compile time, against Tablature's");
    svg += &text(14.0, 18.0, "start", "Run time of the code, against llc -O2's");
    for (at, &(name, cost, time)) in points.iter().enumerate() {
        let colour = if at == 0 { "#c2410c" } else { "#475569" };
        svg += &format!("<circle cx=\"{:.0}\" cy=\"{:.0}\" r=\"5\" fill=\"{colour}\"/>\n", x(cost), y(time));
        // Cranelift's two points lie close, so the first has its name on the left.
        let (aside, anchor) = if at == 1 { (-8.0, "end") } else { (8.0, "start") };
        svg += &text(x(cost) + aside, y(time) - 6.0, anchor, name);
    }
    svg + "</svg>\n"
}
