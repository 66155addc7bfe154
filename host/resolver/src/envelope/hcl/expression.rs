//! HCL expressions over JSON values. No message quotes a value, which could be a secret.

use std::sync::Arc;

use hcl_edit::Decorated;
use hcl_edit::expr::{
    BinaryOp, BinaryOperator, Expression, ForExpr, FuncCall, Object, ObjectKey, Traversal, TraversalOperator,
    UnaryOperator,
};
use linecard_intent::did_you_mean;
use serde_json::{Map, Value};

use super::{Evaluator, Failure, Outcome, functions, wrong};

impl Evaluator<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expression) -> Outcome<Value> {
        let value = match expression {
            Expression::Null(_) => Ok(Value::Null),
            Expression::Bool(flag) => Ok(Value::Bool(**flag)),
            Expression::Number(literal) => from_number(literal.as_f64().unwrap_or(f64::NAN)),
            Expression::String(text) => Ok(text.as_str().into()),
            Expression::Array(items) => items.iter().map(|item| self.evaluate(item)).collect(),
            Expression::Object(members) => self.object(members),
            Expression::StringTemplate(template) => self.value_of(template),
            Expression::HeredocTemplate(heredoc) => self.value_of(&heredoc.template),
            Expression::Parenthesis(parenthesis) => self.evaluate(parenthesis.inner()),
            Expression::Variable(name) => self.variable(name).map(Arc::unwrap_or_clone),
            Expression::Conditional(it) => self.choose(&it.cond_expr, &it.true_expr, &it.false_expr),
            Expression::FuncCall(call) => self.call(call),
            Expression::Traversal(traversal) => self.traversal(traversal),
            Expression::UnaryOp(it) => self.unary(*it.operator, &it.expr),
            Expression::BinaryOp(operation) => self.binary(operation),
            Expression::ForExpr(comprehension) => self.comprehension(comprehension),
        }?;
        self.fuel.spend_on(&value)?;
        Ok(value)
    }

    pub(super) fn for_each(
        &mut self,
        (key_name, value_name): (Option<&str>, &str),
        collection: &Expression,
        mut body: impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let entries: Vec<(Value, Value)> = match self.evaluate(collection)? {
            Value::Array(items) => items.into_iter().enumerate().map(|(index, item)| (index.into(), item)).collect(),
            Value::Object(members) => members.into_iter().map(|(name, member)| (name.into(), member)).collect(),
            _ => return wrong("`for` takes a list or a map"),
        };
        let outer = self.locals.len();
        entries.into_iter().try_for_each(|(key, value)| {
            self.locals.extend(key_name.map(|name| (name.to_owned(), Arc::new(key))));
            self.locals.push((value_name.to_owned(), Arc::new(value)));
            let outcome = body(self);
            self.locals.truncate(outer);
            outcome
        })
    }

    fn variable(&self, name: &str) -> Outcome<Arc<Value>> {
        let local = self.locals.iter().rev().find(|(local, _)| local == name).map(|(_, value)| value);
        local.or_else(|| self.variables.get(name)).cloned().ok_or_else(|| {
            let hint = did_you_mean(name, self.variables.keys().map(String::as_str));
            Failure::Wrong(format!("undefined variable {name:?}{hint}"))
        })
    }

    fn object(&mut self, members: &Object) -> Outcome<Value> {
        let mut object = Map::new();
        for (key, member) in members {
            let name = match key {
                ObjectKey::Ident(name) => name.as_str().to_owned(),
                ObjectKey::Expression(name) => text(&self.evaluate(name)?)?,
            };
            object.insert(name, self.evaluate(member.expr())?);
        }
        Ok(object.into())
    }

    fn choose(&mut self, condition: &Expression, if_true: &Expression, if_false: &Expression) -> Outcome<Value> {
        let chosen = if boolean(&self.evaluate(condition)?)? { if_true } else { if_false };
        self.evaluate(chosen)
    }

    fn call(&mut self, call: &FuncCall) -> Outcome<Value> {
        match call.name.name.as_str() {
            "try" => self.first_that_works(call)?.map_or_else(|| wrong("no argument of try() has a value"), Ok),
            "can" => Ok(self.first_that_works(call)?.is_some().into()),
            name => {
                let mut arguments = call.args.iter().map(|it| self.evaluate(it)).collect::<Outcome<Vec<_>>>()?;
                if call.args.expand_final() {
                    let Some(Value::Array(last)) = arguments.pop() else { return wrong("`...` takes a list") };
                    arguments.extend(last);
                }
                functions::call(name, &arguments)
            }
        }
    }

    fn first_that_works(&mut self, call: &FuncCall) -> Outcome<Option<Value>> {
        for argument in &call.args {
            match self.evaluate(argument) {
                Err(Failure::Wrong(_)) => self.fuel.spend(1)?,
                outcome => return outcome.map(Some),
            }
        }
        Ok(None)
    }

    fn traversal(&mut self, traversal: &Traversal) -> Outcome<Value> {
        // A variable can be the whole repository, so only the part that is asked for is copied.
        let start = match &traversal.expr {
            Expression::Variable(name) => self.variable(name)?,
            other => Arc::new(self.evaluate(other)?),
        };
        self.traverse(&start, &traversal.operators)
    }

    fn traverse(&mut self, mut value: &Value, mut operators: &[Decorated<TraversalOperator>]) -> Outcome<Value> {
        while let [operator, rest @ ..] = operators {
            value = match &**operator {
                TraversalOperator::GetAttr(name) => match value.get(name.as_str()) {
                    Some(member) => member,
                    None => return wrong(format!("undefined attribute {:?}", name.as_str())),
                },
                TraversalOperator::Index(key) => element(value, &self.evaluate(key)?)?,
                TraversalOperator::LegacyIndex(index) => element(value, &(**index).into())?,
                TraversalOperator::FullSplat(_) => return self.splat(value, rest),
                TraversalOperator::AttrSplat(_) => {
                    let names = rest.iter().take_while(|it| matches!(***it, TraversalOperator::GetAttr(_))).count();
                    let (each, after) = rest.split_at(names);
                    let list = self.splat(value, each)?;
                    return self.traverse(&list, after);
                }
            };
            operators = rest;
        }
        Ok(value.clone())
    }

    fn splat(&mut self, value: &Value, each: &[Decorated<TraversalOperator>]) -> Outcome<Value> {
        if each.len() > super::MAX_VALUE_DEPTH {
            return Err(Failure::Fatal(format!("more than {} steps follow a `*`", super::MAX_VALUE_DEPTH)));
        }
        let items = match value {
            Value::Null => &[],
            Value::Array(items) => items.as_slice(),
            single => std::slice::from_ref(single),
        };
        items.iter().map(|item| self.traverse(item, each)).collect()
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &Expression) -> Outcome<Value> {
        let operand = self.evaluate(operand)?;
        match operator {
            UnaryOperator::Neg => from_number(-number(&operand)?),
            UnaryOperator::Not => Ok((!boolean(&operand)?).into()),
        }
    }

    fn binary(&mut self, operation: &BinaryOp) -> Outcome<Value> {
        let left = self.evaluate(&operation.lhs_expr)?;
        match *operation.operator {
            BinaryOperator::And if !boolean(&left)? => Ok(false.into()),
            BinaryOperator::Or if boolean(&left)? => Ok(true.into()),
            operator => operate(&left, operator, &self.evaluate(&operation.rhs_expr)?),
        }
    }

    fn comprehension(&mut self, it: &ForExpr) -> Outcome<Value> {
        let (mut list, mut map) = (Vec::new(), Map::new());
        let names = (it.intro.key_var.as_ref().map(|name| name.as_str()), it.intro.value_var.as_str());
        self.for_each(names, &it.intro.collection_expr, |this| {
            if let Some(condition) = &it.cond
                && !boolean(&this.evaluate(&condition.expr)?)?
            {
                return Ok(());
            }
            let value = this.evaluate(&it.value_expr)?;
            let Some(key) = &it.key_expr else {
                list.push(value);
                return Ok(());
            };
            let key = text(&this.evaluate(key)?)?;
            match map.get_mut(&key) {
                Some(Value::Array(group)) if it.grouping => group.push(value),
                Some(_) => return wrong("two items of a `for` have the same key"),
                None => drop(map.insert(key, if it.grouping { vec![value].into() } else { value })),
            }
            Ok(())
        })?;
        Ok(if it.key_expr.is_some() { map.into() } else { list.into() })
    }
}

fn operate(left: &Value, operator: BinaryOperator, right: &Value) -> Outcome<Value> {
    let numbers = || Ok((number(left)?, number(right)?));
    match operator {
        BinaryOperator::Eq => Ok((left == right).into()),
        BinaryOperator::NotEq => Ok((left != right).into()),
        BinaryOperator::And | BinaryOperator::Or => boolean(right).map(Value::Bool),
        BinaryOperator::Less => numbers().map(|(a, b)| (a < b).into()),
        BinaryOperator::LessEq => numbers().map(|(a, b)| (a <= b).into()),
        BinaryOperator::Greater => numbers().map(|(a, b)| (a > b).into()),
        BinaryOperator::GreaterEq => numbers().map(|(a, b)| (a >= b).into()),
        BinaryOperator::Plus => numbers().and_then(|(a, b)| from_number(a + b)),
        BinaryOperator::Minus => numbers().and_then(|(a, b)| from_number(a - b)),
        BinaryOperator::Mul => numbers().and_then(|(a, b)| from_number(a * b)),
        BinaryOperator::Div => numbers().and_then(|(a, b)| from_number(a / b)),
        BinaryOperator::Mod => numbers().and_then(|(a, b)| from_number(a % b)),
    }
}

pub(super) fn element<'a>(collection: &'a Value, key: &Value) -> Outcome<&'a Value> {
    let found = match collection {
        Value::Array(items) => usize::try_from(integer(key)?).ok().and_then(|index| items.get(index)),
        Value::Object(members) => members.get(&text(key)?),
        _ => return wrong("only a list or a map can be indexed"),
    };
    found.map_or_else(|| wrong("the index names no element"), Ok)
}

pub(super) fn text(value: &Value) -> Outcome<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        _ => wrong("a list, map, null, !env or Secret reference cannot be part of a text"),
    }
}

pub(super) fn boolean(value: &Value) -> Outcome<bool> {
    value.as_bool().or_else(|| value.as_str()?.parse().ok()).map_or_else(|| wrong("true or false is needed"), Ok)
}

pub(super) fn number(value: &Value) -> Outcome<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    number.filter(|it| it.is_finite()).map_or_else(|| wrong("a number is needed"), Ok)
}

pub(super) fn integer(value: &Value) -> Outcome<i64> {
    from_number(number(value)?)?.as_i64().map_or_else(|| wrong("a whole number is needed"), Ok)
}

/// Whole results become integers. Past 2^53 a result would be silently inexact, so it is refused.
pub(super) fn from_number(number: f64) -> Outcome<Value> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    match number {
        _ if number.is_nan() || number.abs() >= EXACT => wrong("a number is too large, or was divided by zero"),
        _ if number.fract() == 0.0 => Ok((number as i64).into()),
        _ => Ok(number.into()),
    }
}
