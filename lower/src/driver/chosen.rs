//! Writes the user's choice of machine into a module, so that its printed form needs no options.

use super::source::Source;
use super::{Diagnostic, Result};
use crate::ir::{Function, Text};
use crate::platform::{Choice, Machine};
use std::string::String;

impl Source<'_> {
    /// Makes the module name its machine, as far as the user has chosen that.
    pub fn record_choice(&mut self) -> Result<()> {
        let machine = self.machine;
        self.module_mut().pic = self.choice.pic.or(self.module().pic).map(|_| machine.pic);
        if let Some(names) = self.chosen_names(&machine)? {
            let [cpu, features] = names.map(|name| self.add_text(&name));
            let triple = self.add_text(machine.triple.name())?;
            let module = self.module_mut();
            (module.triple, module.cpu, module.features) =
                (triple, cpu?, features?.filter(|&it| !module.text(it).is_empty()));
        }
        Ok(())
    }

    /// The same for a function that has a machine of its own.
    pub fn record_own_choice(&mut self, function: &mut Function, machine: &Machine) -> Result<()> {
        if function.cpu.or(function.features).is_some()
            && let Some([cpu, features]) = self.chosen_names(machine)?
        {
            (function.cpu, function.features) = (self.add_text(&cpu)?, self.add_text(&features)?);
        }
        Ok(())
    }

    /// A machine's CPU and feature list, if the user has had a say in them.
    fn chosen_names(&self, machine: &Machine) -> Result<Option<[String; 2]>> {
        let Choice { triple, cpu, features, .. } = self.choice;
        let list = triple.as_ref().or(cpu.as_ref()).or(features.as_ref()).map(|_| self.choice.feature_list(machine));
        Ok(list.transpose().map_err(|error| Diagnostic::new(None, error))?.map(|list| [machine.cpu.into(), list]))
    }

    fn add_text(&mut self, text: &str) -> Result<Option<Text>> {
        self.module_mut().add_text(text).map(Some).map_err(|error| Diagnostic::new(None, error))
    }
}
