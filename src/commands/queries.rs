//! Lines and routes between places on a map.

use anyhow::Context;

use crate::import::{LoadedMap, find_channel};
use crate::path::{Route, Router, scen};
use crate::{Line, Map, Pos};

pub(crate) struct LineAnswer {
    pub line: Line,
    pub reason: String,
    pub warnings: Vec<String>,
}

pub(crate) fn line(loaded: &LoadedMap, ends: [&str; 2], name: &str) -> anyhow::Result<LineAnswer> {
    let ([from, to], map) = (positions(ends, loaded)?, &loaded.map);
    let channel = find_channel(map, name)?;
    let (line, rule) = (map.line(from, to, channel)?, map.cross_layer(channel));
    let reason = match line {
        Line::Clear => format!("nothing blocks {name} from {from} to {to}"),
        Line::Blocked(at) => format!("{} at {at} blocks {name}", map.cell(at).noun()),
        Line::Covered(at) => {
            format!("{} at {at} covers the lower end, and {name} is {rule}", map.cell(at).noun())
        }
        Line::Isolated => format!("the ends are on different layers, and {name} is {rule}"),
    };
    let void = [from, to].into_iter().filter(|&end| map.cell(end).is_void());
    let warnings = void.map(|end| format!("{end} is void, so nobody can be there")).collect();
    Ok(LineAnswer { line, reason, warnings })
}

pub(crate) struct RouteAnswer {
    pub ends: [Pos; 2],
    pub route: Option<Route>,
    pub warnings: Vec<String>,
}

pub(crate) fn route(loaded: &LoadedMap, ends: [&str; 2]) -> anyhow::Result<RouteAnswer> {
    let (ends, map) = (positions(ends, loaded)?, &loaded.map);
    let route = Router::new().on(map).route(ends[0], ends[1])?;
    let fault = |(flag, end)| Some(format!("{flag}: {}", map.check_footing(end).err()?));
    let warnings: Vec<_> = ["--from", "--to"].into_iter().zip(ends).filter_map(fault).collect();
    Ok(RouteAnswer { ends, route: route.filter(|_| warnings.is_empty()), warnings })
}

/// The rows of a Moving AI scenario, each with the length of its route if it has one.
pub(crate) struct SolvedRows {
    pub rows: Vec<scen::Row>,
    pub lengths: Vec<Option<f64>>,
    pub warnings: Vec<String>,
}

pub(crate) fn solve_rows(map: &Map, rows: Vec<scen::Row>, done: impl Fn() + Sync) -> SolvedRows {
    let lengths = scen::solve(map, &rows, done);
    SolvedRows { warnings: scen::warnings(map, &rows, &lengths), rows, lengths }
}

fn positions([from, to]: [&str; 2], loaded: &LoadedMap) -> anyhow::Result<[Pos; 2]> {
    Ok([position(from, loaded).context("--from")?, position(to, loaded).context("--to")?])
}

/// Reads `X,Y`, `X,Y,LAYER` or the name of a place.
fn position(text: &str, loaded: &LoadedMap) -> anyhow::Result<Pos> {
    let is_numeric = text.contains(',') || text.parse::<f64>().is_ok();
    let at = if is_numeric && loaded.places.get(text).is_none() {
        parse_pos(text).map_err(anyhow::Error::msg)?
    } else {
        loaded.places.find(text)?.position(&loaded.map)
    };
    loaded.map.check_bounds(at)?;
    Ok(at)
}

/// Reads `X,Y` or `X,Y,LAYER`.
fn parse_pos(text: &str) -> Result<Pos, String> {
    let parts: Vec<&str> = text.trim().trim_matches(['[', ']']).split(',').map(str::trim).collect();
    let (x, y, layer) = match parts[..] {
        [x, y] => (x, y, "1"),
        [x, y, layer] => (x, y, layer),
        _ => return Err("a position is X,Y or X,Y,LAYER".into()),
    };
    let coordinate = |text: &str| {
        text.parse().map_err(|_| format!("`{text}` is not a whole number from 0 to 16383"))
    };
    match layer.parse() {
        Ok(layer @ 1..) => Ok(Pos::new(coordinate(x)?, coordinate(y)?, layer)),
        _ => Err(format!("`{layer}` is not a layer: layers count from 1 to 255")),
    }
}
