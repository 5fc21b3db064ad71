/** The shell's own text. */

const EN = {
  play: "Play",
  resume: "Resume",
  restart: "Restart",
  again: "Play again",
  fromLevel: (n: number) => `Continue from level ${n}`,
  level: "Level",
  cleared: "Level cleared!",
  paused: "Paused",
  pause: "Pause",
  mute: "Sound on or off",
  won: "You win!",
  seatWon: (n: number) => `Player ${n} wins!`,
  lost: "Game over",
  score: "Score",
  best: "Best",
  send: "Send",
  replay: "Replaying the proof",
  broken: "The game stopped with an error",
  kinds: { tap: "Tap", drag: "Drag", pointer: "Point", button: "Buttons", text: "Type", type: "Type" },
};

const ZH: typeof EN = {
  play: "开始游戏",
  resume: "继续",
  restart: "重新开始",
  again: "再玩一次",
  fromLevel: (n) => `从第 ${n} 关继续`,
  level: "关卡",
  cleared: "过关！",
  paused: "已暂停",
  pause: "暂停",
  mute: "声音开关",
  won: "你赢了！",
  seatWon: (n) => `玩家 ${n} 获胜！`,
  lost: "游戏结束",
  score: "得分",
  best: "最高分",
  send: "发送",
  replay: "通关录像",
  broken: "游戏出错，已停止",
  kinds: { tap: "点击", drag: "拖动", pointer: "指向", button: "按钮", text: "输入", type: "输入" },
};

export type Words = typeof EN;
export const wordsFor = (language: string): Words => (language.startsWith("zh") ? ZH : EN);

const ARROWS: Record<string, string> = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
export const keyName = (code: string): string =>
  ARROWS[code] ?? code.replace(/^(Key|Digit)|(?<=^Shift|^Control).+/g, "");
