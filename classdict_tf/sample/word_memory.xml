<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written sample. English headwords are detected, unless an eheadword gives one. -->
<memory>
  <entry id="1" headword="出る">
    <sense id="1-1">
      <jexpression>電話に出る</jexpression>
      <expression>to answer the phone</expression>
    </sense>
    <sense id="1-2">
      <jexpression>呼び出しに出る</jexpression>
      <expression>to answer a call</expression>
    </sense>
    <sense id="1-3">
      <jexpression>玄関に出る</jexpression>
      <expression>to answer the door</expression>
    </sense>
    <sense id="1-4">
      <jexpression>家を出る</jexpression>
      <expression>to leave home</expression>
    </sense>
    <sense id="1-5">
      <jexpression>部屋を出る</jexpression>
      <expression>to leave the room</expression>
    </sense>
    <sense id="1-6">
      <jexpression>ホテルを出る</jexpression>
      <expression>to leave the hotel</expression>
    </sense>
    <sense id="1-7">
      <jexpression>列車が駅を出る</jexpression>
      <expression>the train leaves the station</expression>
      <eheadword>leave</eheadword>
    </sense>
    <sense id="1-8">
      <jexpression>会議に出る</jexpression>
      <expression>to attend a meeting</expression>
    </sense>
    <sense id="1-9">
      <jexpression>授業に出る</jexpression>
      <expression>to attend a class</expression>
    </sense>
    <sense id="1-10">
      <jexpression>結婚式に出る</jexpression>
      <expression>to attend a wedding</expression>
    </sense>
    <sense id="1-11">
      <jexpression>テレビに出る</jexpression>
      <expression>to appear on television</expression>
    </sense>
    <sense id="1-12">
      <jexpression>月が出る</jexpression>
      <expression>the moon appears</expression>
      <eheadword>appear</eheadword>
    </sense>
  </entry>
  <entry id="2" headword="かける">
    <sense id="2-1">
      <jexpression>電話をかける</jexpression>
      <expression>to make a phone call</expression>
    </sense>
    <sense id="2-2">
      <jexpression>眼鏡をかける</jexpression>
      <expression>to wear glasses</expression>
    </sense>
    <sense id="2-3">
      <jexpression>サングラスをかける</jexpression>
      <expression>to wear sunglasses</expression>
    </sense>
    <sense id="2-4">
      <jexpression>壁に絵をかける</jexpression>
      <expression>to hang a picture on the wall</expression>
    </sense>
    <sense id="2-5">
      <jexpression>コートをハンガーにかける</jexpression>
      <expression>to hang a coat on a hanger</expression>
    </sense>
    <sense id="2-6">
      <jexpression>鍵をかける</jexpression>
      <expression>to lock the door</expression>
    </sense>
    <sense id="2-7">
      <jexpression>時間をかける</jexpression>
      <expression>to spend time</expression>
    </sense>
    <sense id="2-8">
      <jexpression>お金をかける</jexpression>
      <expression>to spend money</expression>
    </sense>
    <sense id="2-9">
      <jexpression>しょうゆをかける</jexpression>
      <expression>to pour soy sauce</expression>
    </sense>
  </entry>
  <entry id="3" headword="取る">
    <sense id="3-1">
      <jexpression>休みを取る</jexpression>
      <expression>to take a day off</expression>
    </sense>
    <sense id="3-2">
      <jexpression>メモを取る</jexpression>
      <expression>to take notes</expression>
    </sense>
    <sense id="3-3">
      <jexpression>部屋を取る</jexpression>
      <expression>to book a room</expression>
    </sense>
    <sense id="3-4">
      <jexpression>席を取る</jexpression>
      <expression>to book a seat</expression>
    </sense>
    <sense id="3-5">
      <jexpression>塩を取ってください</jexpression>
      <expression>please pass the salt</expression>
      <eheadword>pass</eheadword>
    </sense>
    <sense id="3-6">
      <jexpression>帽子を取る</jexpression>
      <expression>to remove one's hat</expression>
    </sense>
    <sense id="3-7">
      <jexpression>汚れを取る</jexpression>
      <expression>to remove a stain</expression>
    </sense>
  </entry>
  <entry id="4" headword="高い">
    <sense id="4-1">
      <jexpression>値段が高い</jexpression>
      <expression>the price is high</expression>
      <eheadword>high</eheadword>
    </sense>
    <sense id="4-2">
      <jexpression>熱が高い</jexpression>
      <expression>to have a high fever</expression>
      <eheadword>high</eheadword>
    </sense>
    <sense id="4-3">
      <jexpression>高い山</jexpression>
      <expression>a high mountain</expression>
    </sense>
    <sense id="4-4">
      <jexpression>高いホテル</jexpression>
      <expression>an expensive hotel</expression>
    </sense>
    <sense id="4-5">
      <jexpression>高い料理</jexpression>
      <expression>an expensive dish</expression>
    </sense>
    <sense id="4-6">
      <jexpression>背が高い</jexpression>
      <expression>to be tall</expression>
    </sense>
    <sense id="4-7">
      <jexpression>高いビル</jexpression>
      <expression>a tall building</expression>
    </sense>
  </entry>
  <entry id="5" headword="客">
    <sense id="5-1">
      <jexpression>店の客</jexpression>
      <expression>a customer of the shop</expression>
    </sense>
    <sense id="5-2">
      <jexpression>常連の客</jexpression>
      <expression>a regular customer</expression>
    </sense>
    <sense id="5-3">
      <jexpression>ホテルの客</jexpression>
      <expression>a guest at the hotel</expression>
    </sense>
    <sense id="5-4">
      <jexpression>客を招く</jexpression>
      <expression>to invite guests</expression>
    </sense>
    <sense id="5-5">
      <jexpression>バスの客</jexpression>
      <expression>a passenger on the bus</expression>
    </sense>
    <sense id="5-6">
      <jexpression>客を乗せる</jexpression>
      <expression>to take on passengers</expression>
    </sense>
  </entry>
</memory>
