//! The headings that judges give to the parts of a statement.

use crate::infer::statement::pattern::re;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SectionHeading {
    Story,
    Constraints,
    Input,
    Output,
    Interaction,
    /// Under it, "Input" and "Output" label samples.
    Examples,
    SampleInput,
    SampleOutput,
    /// Remarks if it comes before the samples, and their explanation if it comes after.
    Notes,
    /// Of the samples, or of where the problem is from.
    Explanation,
    /// Anything else, bounds included.
    Remarks,
}

pub fn recognise(text: &str) -> Option<SectionHeading> {
    if text.len() > 60 {
        return None;
    }
    let text = text.to_lowercase();
    if text.contains(['。', '，', '≤', '<', '=', '%']) {
        return None;
    }
    let words: Vec<&str> =
        text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let words = words.join(" ");
    let words =
        re!("^the | ?copy$| (format|specification|description|data|section)s?$").replace_all(&words, "");
    Some(match words.as_ref() {
        "problem" | "problem statement" | "statement" | "description" | "task" => SectionHeading::Story,
        "constraints" | "constraint" | "constrains" | "limits" | "input constraints" | "restrictions" => {
            SectionHeading::Constraints
        }
        "input" | "inputs" => SectionHeading::Input,
        "output" | "outputs" => SectionHeading::Output,
        "interaction" | "interaction protocol" | "input and output" => SectionHeading::Interaction,
        "example" | "examples" | "sample" | "samples" | "sample tests" | "sample test s" => {
            SectionHeading::Examples
        }
        "sample input" | "example input" | "input example" | "input sample" => SectionHeading::SampleInput,
        "sample output"
        | "example output"
        | "output example"
        | "output sample"
        | "output for sample input"
        | "output for the sample input" => SectionHeading::SampleOutput,
        "note" | "notes" | "explanation" | "hint" | "hints" | "scoring" | "partial score" | "subtasks"
        | "source" => SectionHeading::Notes,
        _ => return unspaced(&words.replace(' ', "")),
    })
}

fn unspaced(text: &str) -> Option<SectionHeading> {
    let kinds = [
        (
            re!(
                "^(問題文?|ストーリー|(题目|问题|试题)?(描述|背景)|题面|题意|题目|题目大意|(题目|题意)?翻译)$"
            ),
            SectionHeading::Story,
        ),
        (re!("^(入力|输入(格式|描述|说明|要求|数据|文件)?)$"), SectionHeading::Input),
        (re!("^(出力|输出(格式|描述|说明|要求|数据|文件)?)$"), SectionHeading::Output),
        (re!("^(入出力|交互(格式|方式|协议))$"), SectionHeading::Interaction),
        (re!("^(入力例|输入[样示]例|[样示]例输入)[一二三四五]?$"), SectionHeading::SampleInput),
        (re!("^(出力例|输出[样示]例|[样示]例输出)[一二三四五]?$"), SectionHeading::SampleOutput),
        (re!("^(入出力例|(输入输出)?[样示]例)[一二三四五]?$"), SectionHeading::Examples),
        (re!("^(注記|注釈|注意点?|部分点|配点)$"), SectionHeading::Notes),
        (
            re!(
                "^(关于|对于?)?((输入输出)?[样示]例(输入|输出)*[一二三四五的]*(解释|说明|解析|图解|分析|[与及和])+[一二三四五]?|解释|(题目|试题)?来源|版权信息)$"
            ),
            SectionHeading::Explanation,
        ),
        (
            re!(
                "^(制約|(测试|评测)?(数据|用例|测试点|子任务|范围|规模|约定|约束|限制)(数据|范围|规模|约定|约束|限制|条件|性质|提示|说明|[与及和])*)$"
            ),
            SectionHeading::Constraints,
        ),
        (re!("^(其他|题目|温馨)?(提示|说明|备注|[与及和])+$"), SectionHeading::Remarks),
    ];
    kinds.into_iter().find(|kind| kind.0.is_match(text)).map(|kind| kind.1)
}

/// The heading that `text` opens with, in brackets or before a colon, and the rest of it.
pub fn label(text: &str) -> Option<(SectionHeading, &str, &str)> {
    let found = re!(r"^(?:[【「\[][^】」\]]{1,30}[】」\]] ?[:：]?|[^:：]{1,30}[:：])").find(text)?;
    let (label, rest) = text.split_at(found.end());
    Some((recognise(label)?, label, rest.trim())).filter(|found| !found.2.is_empty())
}
