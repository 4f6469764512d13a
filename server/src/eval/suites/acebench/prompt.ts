import type { ModelRequest } from '../../../models/model';
import { repr, type PythonValue } from '../../../base/python/value';
import { isSpecialCategory, type AcebenchLanguage } from './categories';
import type { AcebenchRow } from './data';
import { PHRASES } from './special';

/** That of the official runs. */
const TEMPERATURE = 0.7;

interface Wording {
  task: string[];
  refusals: string[];
  time: string;
  profile: string;
  functions: string;
}

const WORDING: Record<AcebenchLanguage, Wording> = {
  en: {
    task: [
      'You turn requests into function calls. You get a conversation in which "user" is the person asking and "system" is you. Work out which calls the latest request needs.',
      'Answer with one Python list of calls and no other text, no explanation and no code fence:',
      "[function_name(text_parameter='value', number_parameter=2), other_function(flag=True)]",
      'Spell functions and parameters as they are defined. Pass every argument by keyword, as a Python literal of the declared type. Give each required parameter, and an optional one only when you have been told its value.',
    ],
    refusals: [
      'When no proper call can be made, answer with one of these lines instead. Keep its words exactly, and fill in the angle brackets.',
      `- The user gave a value that breaks its parameter's rules: ["${PHRASES.special_error_param} (<the value, exactly as given>) for (<parameter name>)"]`,
      `- A function fits, but the user left out something it requires: ["${PHRASES.special_incomplete} (<all their names>) for (<function name>)"]`,
      `- No function can do what is asked: ["This is beyond ${PHRASES.special_irrelevant}s"]`,
    ],
    time: 'Count dates and times from this:',
    profile: 'What is known of the user. Take from it the values that the conversation leaves open:',
    functions: 'The functions:',
  },
  zh: {
    task: [
      '你负责把请求转换成函数调用。你会看到一段对话，其中“user”是提出请求的人，“system”是你。请判断最新的请求需要哪些调用。',
      '只回复一个由调用组成的 Python 列表，不要附加其他文字、解释或代码块：',
      "[function_name(text_parameter='值', number_parameter=2), other_function(flag=True)]",
      '函数名和参数名须与定义一致。每个参数都以关键字形式传入，取值写成所声明类型的 Python 字面量。必填参数都要给出；可选参数只在已知其取值时给出。',
    ],
    refusals: [
      '如果无法正确调用，请改用下面的某一行作答。英文须原样保留，不要翻译，只填写尖括号中的内容。',
      `- 用户给出的值不符合参数的要求：["${PHRASES.special_error_param} (<该值，照原样抄写>) for (<参数名>)"]`,
      `- 有合适的函数，但用户没有提供必填的信息：["${PHRASES.special_incomplete} (<缺少的全部参数名>) for (<函数名>)"]`,
      `- 没有函数能完成该请求：["This is beyond ${PHRASES.special_irrelevant}s"]`,
    ],
    time: '日期和时间以此为准：',
    profile: '以下是用户的资料。对话中没有说明的取值，请从中获取：',
    functions: '可用的函数：',
  },
};

/** As in the official runs, only Special rows are told how to refuse, and each of them in all three ways. */
export function requestFor(row: AcebenchRow): ModelRequest {
  const wording = WORDING[row.entry.language];
  const sections = [
    wording.task,
    isSpecialCategory(row.entry.category) && wording.refusals,
    row.time !== '' && [wording.time, row.time],
    row.profile !== '' && [wording.profile, row.profile],
    [wording.functions, ...(row.exact('docs') as PythonValue[]).map((doc) => repr(doc))],
  ];
  const system = sections.flatMap((lines) => (lines ? [lines.join('\n')] : [])).join('\n\n');
  return {
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: row.transcript },
    ],
    tools: [],
    prompted: false,
    settings: { temperature: TEMPERATURE },
  };
}
