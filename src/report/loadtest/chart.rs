//! Plots as SVG. A `class` names a colour in the style sheet. Of its texts, only a
//! title can be a user's.

use crate::loadtest::units::Unit;

const WIDTH: f64 = 880.0;
const HEIGHT: f64 = 250.0;
const LEFT: f64 = 72.0;
const RIGHT: f64 = WIDTH - 36.0;
const TOP: f64 = 20.0;
const BOTTOM: f64 = HEIGHT - 42.0;

pub(super) struct Axis {
    low: f64,
    high: f64,
    marks: Vec<f64>,
    is_logarithmic: bool,
    unit: Unit,
}

impl Axis {
    /// From 0 to `high`, with round marks.
    pub(super) fn up_to(high: f64, unit: Unit) -> Self {
        let high = if high > 0.0 { high } else { 1.0 };
        let rough = if unit == Unit::Count { (high / 6.0).max(1.0) } else { high / 6.0 };
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power);
        let marks = (0..=(high / step) as u32).map(|index| f64::from(index) * step).collect();
        Self { low: 0.0, high, marks, is_logarithmic: false, unit }
    }

    /// Between the powers of ten on either side of the values above 0.
    pub(super) fn logarithmic(values: impl Iterator<Item = f64> + Clone, unit: Unit) -> Self {
        let powers = values.filter(|&value| value > 0.0).map(f64::log10);
        let first = powers.clone().reduce(f64::min).unwrap_or(0.0).floor() as i32;
        let last = (powers.reduce(f64::max).unwrap_or(0.0).floor() as i32) + 1;
        let every = (last - first) as usize / 9 + 1;
        let marks = (first..=last).step_by(every).map(|power| 10f64.powi(power)).collect();
        Self { low: 10f64.powi(first), high: 10f64.powi(last), marks, is_logarithmic: true, unit }
    }

    /// Short enough for the margin.
    fn label(&self, mark: f64) -> String {
        match self.unit {
            Unit::Count if mark >= 1e6 => self.unit.show(mark / 1e6) + "M",
            unit => unit.show(mark),
        }
    }

    fn share(&self, value: f64) -> f64 {
        let scale = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        let value = value.clamp(self.low, self.high);
        (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))
    }
}

pub(super) struct Chart {
    x: Axis,
    y: Axis,
    shapes: String,
    legend: String,
}

impl Chart {
    pub(super) fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, shapes: String::new(), legend: String::new() }
    }

    fn place(&self, x: f64, y: f64) -> (f64, f64) {
        (LEFT + self.x.share(x) * (RIGHT - LEFT), BOTTOM - self.y.share(y) * (BOTTOM - TOP))
    }

    pub(super) fn key(&mut self, class: &str, label: &str) {
        self.legend += &format!(r#"<span class="key"><i class="{class}"></i>{label}</span>"#);
    }

    /// A value for each tick from 0. Where ticks share a pixel, their extremes are drawn, so that
    /// no stall is smoothed away.
    pub(super) fn series(&mut self, class: &str, label: &str, values: &[f64]) {
        let together = values.len().div_ceil(WIDTH as usize).max(1);
        let extremes = values.chunks(together).enumerate().flat_map(|(index, values)| {
            let tick = (index * together) as f64;
            let [low, high] =
                [f64::min, f64::max].map(|pick| values.iter().copied().fold(values[0], pick));
            [(tick, low), (tick, high)]
        });
        self.line(class, extremes);
        self.key(class, label);
    }

    pub(super) fn line(&mut self, class: &str, points: impl Iterator<Item = (f64, f64)>) {
        let points = points.map(|(x, y)| self.place(x, y));
        let mut points: Vec<_> = points.map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        points.dedup();
        // With its start repeated, a line of one point shows as a dot.
        points.extend(points.first().filter(|_| points.len() == 1).cloned());
        self.shapes += &format!(r#"<polyline class="{class}" points="{}"/>"#, points.join(" "));
    }

    pub(super) fn dot(&mut self, class: &str, (x, y): (f64, f64), tip: &str) {
        let (x, y) = self.place(x, y);
        self.shapes += &format!(
            r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="4"><title>{tip}</title></circle>"#
        );
    }

    pub(super) fn bar(&mut self, class: &str, (from, to): (f64, f64), height: f64, tip: &str) {
        let ((left, top), (right, _)) = (self.place(from, height), self.place(to, height));
        let (width, height) = (right - left, (BOTTOM - top).max(2.0));
        let size = format!(r#"y="{:.1}" width="{width:.1}" height="{height:.1}""#, BOTTOM - height);
        self.shapes +=
            &format!(r#"<rect class="{class}" x="{left:.1}" {size}><title>{tip}</title></rect>"#);
    }

    /// A level line, if it is within the axis.
    pub(super) fn level(&mut self, class: &str, y: f64, label: &str) {
        if y <= self.y.high {
            self.line(&format!("{class} dashed"), [(0.0, y), (f64::MAX, y)].into_iter());
            self.key(&format!("{class} dashed"), label);
        }
    }

    /// An upright line, if it is within the axis.
    pub(super) fn upright(&mut self, class: &str, x: f64, label: &str) {
        if x <= self.x.high {
            self.line(&format!("{class} dashed"), [(x, 0.0), (x, f64::MAX)].into_iter());
            self.key(&format!("{class} dashed"), label);
        }
    }

    pub(super) fn finish(self, title: &str, x_label: &str) -> String {
        let text = |x: f64, y: f64, anchor: &str, text: &str| {
            format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
        };
        let mut grid = text((LEFT + RIGHT) / 2.0, HEIGHT - 5.0, "middle", x_label);
        for &mark in &self.y.marks {
            let (_, y) = self.place(0.0, mark);
            grid += &format!(r#"<path d="M{LEFT} {y:.1}H{RIGHT}"/>"#);
            grid += &text(LEFT - 8.0, y + 4.0, "end", &self.y.label(mark));
        }
        for &mark in &self.x.marks {
            let (x, _) = self.place(mark, 0.0);
            grid += &format!(r#"<path d="M{x:.1} {BOTTOM}v5"/>"#);
            grid += &text(x, BOTTOM + 19.0, "middle", &self.x.label(mark));
        }
        let (Self { shapes, legend, .. }, title) = (self, escape(title));
        format!(
            "<figure class=\"chart\"><figcaption><b>{title}</b>{legend}</figcaption>\n\
             <svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{title}\">\
             {grid}{shapes}</svg></figure>\n"
        )
    }
}

pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_round() {
        assert_eq!(Axis::up_to(230.0, Unit::Count).marks, [0.0, 50.0, 100.0, 150.0, 200.0]);
        assert_eq!(Axis::up_to(0.0, Unit::Count).marks, [0.0, 1.0]);
        let decades = Axis::logarithmic([0.0, 20.0, 300.0].into_iter(), Unit::Bytes);
        assert_eq!(decades.marks, [10.0, 100.0, 1000.0]);
        let counts = Axis::up_to(1e7, Unit::Count);
        assert_eq!([5e5, 1.5e6, 1e7].map(|it| counts.label(it)), ["500,000", "1.5M", "10M"]);
    }

    #[test]
    fn one_stall_in_a_long_run_is_drawn() {
        let mut times = vec![1.0; 100_000];
        times[54_321] = 10.0;
        let mut chart = Chart::new(Axis::up_to(1e5, Unit::Count), Axis::up_to(10.0, Unit::Count));
        chart.series("", "", &times);
        assert_eq!(chart.shapes.matches(&format!(",{TOP:.1} ")).count(), 1);
        assert!(chart.shapes.len() < 20_000);
    }
}
