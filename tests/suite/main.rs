//! The product as its users meet it: the `stress` binary and the library's API.

mod api;
mod builtin;
mod checkers;
mod commands;
mod containment;
mod corpus;
mod folders;
mod generators;
mod guided;
mod identity;
mod interactive;
mod languages;
mod layers;
mod machine;
mod manual;
mod packages;
mod programs;
mod reading;
mod released;
mod reports;
mod sandbox;
mod slowest;
mod statements;
mod unchecked;
mod warm;
mod warnings;
